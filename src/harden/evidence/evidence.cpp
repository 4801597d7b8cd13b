#include "harden/evidence/evidence.hpp"

#include "frontend/toolchain.hpp"
#include "harden/page/page.hpp"
#include "harden/test/build.hpp"
#include "report/digest.hpp"
#include "report/sarif.hpp"
#include "report/version.hpp"
#include "rewrite/cmake_lists.hpp"
#include "verify/solver/version.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Path.h>

namespace sheath::harden {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object to_json(const facts &rows) {
  Object object;
  for (const auto &[name, value] : rows)
    object[llvm::json::ObjectKey(name)] = report::json_text(value);
  return object;
}

facts digests_of(const rewrite::tree &program) {
  facts digests;
  for (const auto &[path, each] : program.files)
    digests.emplace_back(program.relative(path), report::digest(each.text));
  return digests;
}

void add_documents(rewrite::output_files &files, const std::string &stem, const report::result &content,
                   const rewrite::tree &program) {
  report::source_lines lines;
  for (const auto &[path, each] : program.files)
    lines.add(program.relative(path), each.text);
  llvm::raw_string_ostream json(files[stem + ".json"]);
  llvm::raw_string_ostream sarif(files[stem + ".sarif"]);
  report::render_json(content, json);
  report::render_sarif(content, std::move(lines), sarif);
}

} // namespace

std::vector<report::finding> evidence::findings() const {
  std::vector<report::finding> all = checked.findings;
  llvm::append_range(all, test.findings);
  return all;
}

report::location portable_place(report::location where, const rewrite::tree &program) {
  if (where.file.empty())
    return where;
  const std::string path = rewrite::absolute_path(where.file);
  if (llvm::StringRef rest = path; program.files.contains(path))
    where.file = program.relative(path);
  else if (rest.consume_front(frontend::installed("")))
    where.file = "<sheath>/" + rest.str();
  else
    where.file = llvm::sys::path::filename(path);
  return where;
}

void add_provenance(evidence &shown) {
  shown.tools = {{"Sheath", report::version()},
                 {"Clang and LLVM", LLVM_VERSION_STRING},
                 {"Z3", verify::solver_version()},
                 {"ptxas", cuda_tool_version(frontend::cuda_path("bin/ptxas"))}};
  for (const frontend::source &input : shown.input.sources)
    if (const auto words = rewrite::compile_words(shown.input, input); !words.empty())
      shown.settings.emplace_back(
          "flags of " + shown.input.relative(input.path),
          llvm::join(llvm::map_range(words, [](const auto &word) { return word.text.empty() ? "." : word.text; }),
                     " "));
  shown.input_digests = digests_of(shown.input);
  for (const rules::deviation &first : llvm::ArrayRef(shown.checked.deviations).take_front())
    if (const auto text = llvm::MemoryBuffer::getFile(first.where.file))
      shown.input_digests.emplace_back(llvm::sys::path::filename(first.where.file),
                                       report::digest((*text)->getBuffer()));
  shown.output_digests = digests_of(shown.output);
}

rewrite::output_files files_of(const evidence &shown) {
  report::result whole = rules::to_report(shown.checked);
  whole.findings = shown.findings();
  whole.details["test"] = to_json(shown.test);
  whole.details["steps"] = to_json(shown.steps);
  whole.details["changes"] =
      Array(llvm::map_range(shown.notes, [](const auto &note) { return report::to_json(note); }));
  whole.details["settings"] = to_json(shown.settings);
  whole.details["tools"] = to_json(shown.tools);
  whole.details["inputs"] = to_json(shown.input_digests);
  whole.details["outputs"] = to_json(shown.output_digests);

  rewrite::output_files files{{"evidence/report.html", page_of(shown)}};
  add_documents(files, "evidence/report", whole, shown.output);
  add_documents(files, "evidence/verify", verify::to_report(shown.checked.proofs), shown.output);
  return files;
}

} // namespace sheath::harden
