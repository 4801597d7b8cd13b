// fuzz-readers --as=NAME [LIBFUZZER'S OPTIONS] FOLDER: saves each input as NAME in the current folder, and reads it.
// A reader may refuse it, but may not crash, blame itself or print invalid JSON. ../run.py sets the folder up.
#include "contract_reader.hpp"
#include "sheath/configuration.hpp"

#include "report/baseline.hpp"
#include "report/files.hpp"
#include "report/sarif.hpp"
#include "rewrite/model/archive.hpp"
#include "rewrite/model/model.hpp"
#include "rules/deviations.hpp"
#include "verify/assumption.hpp"
#include "verify/result_files.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace {

using namespace sheath;
using outcome = llvm::Expected<report::result>;

void require(bool holds, const char *what) {
  if (holds)
    return;
  llvm::errs() << "it is not so that " << what << '\n';
  std::abort();
}

std::string bytes_of(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  require(static_cast<bool>(file), "the file can be read");
  return (*file)->getBuffer().str();
}

outcome read_model(const std::string &name) {
  outcome first = rewrite::model::prepare_file(name, "once");
  if (first) {
    require(!llvm::errorToBool(rewrite::model::prepare_file("once/" + name, "twice").takeError()), "the copy is read");
    require(bytes_of("once/" + name) == bytes_of("twice/" + name), "a second run changes nothing");
  }
  return first;
}

/// Checksums would keep a changed archive from the reader of its XML, so this puts the input into `base.slx`.
outcome read_chart(const std::string &name) {
  static const std::string base = bytes_of("base.slx");
  const rewrite::model::archive_parts parts{{"simulink/stateflow.xml", bytes_of(name)}};
  llvm::cantFail(report::write_file("packed.slx", llvm::cantFail(rewrite::model::replace_parts(name, base, parts))));
  return read_model("packed.slx");
}

template <class T>
outcome without_value(llvm::Expected<T> read) {
  return read ? outcome(report::result{}) : read.takeError();
}

outcome read_configuration(const std::string &) {
  tool::command &harden =
      **llvm::find_if(tool::command::all(), [](auto *each) { return each->options.getName() == "harden"; });
  if (llvm::cl::Option &files = *harden.options.PositionalOpts.front(); files.getNumOccurrences() == 0)
    files.addOccurrence(1, "", "a.cu"); // or a random pattern would be looked for on the disk
  return without_value(tool::configuration_for(harden));
}

outcome read_deviations(const std::string &name) { return without_value(rules::read_policy(name)); }

outcome read_baseline(const std::string &name) {
  report::result found{{{"verify.race", report::severity::violated, "a race", {"a.cu", 1}}}};
  if (llvm::Error error = report::set_known_aside(name, found))
    return error;
  return found;
}

outcome read_result(const std::string &name) {
  // The files that it names are opened, so they must be in this folder.
  if (const std::string text = bytes_of(name);
      llvm::StringRef(text).contains('/') || llvm::StringRef(text).contains("u002"))
    return report::result{};
  llvm::Expected<verify::results> found = verify::read_results({name}, {});
  return found ? outcome(verify::to_report(*found)) : found.takeError();
}

outcome read_contract(const std::string &name) {
  if (llvm::Error error = read_contracts(bytes_of(name)))
    return error;
  return report::result{};
}

outcome read_assumption(const std::string &name) {
  verify::term_store terms;
  llvm::StringMap<verify::term> names;
  return without_value(verify::parse_assumption(bytes_of(name), terms, [&](llvm::StringRef word) {
    verify::term &value = names[word];
    if (!value.exists())
      value = terms.symbol(
          {word.str(), word.size() == 1 ? verify::interval{-9, INT_MAX} : verify::interval{0, UINT64_MAX}});
    return value;
  }));
}

constexpr std::pair<llvm::StringRef, outcome (*)(const std::string &)> readers[] = {
    {"contract", read_contract},
    {"assume", read_assumption},
    {"model.m", read_model},
    {"model.slx", read_model},
    {"chart.xml", read_chart},
    {"sheath.yaml", read_configuration},
    {"deviations.yaml", read_deviations},
    {"baseline.json", read_baseline},
    {"result.json", read_result},
};
const auto *chosen = std::end(readers);

bool is_json(llvm::function_ref<void(llvm::raw_ostream &)> print) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(out);
  return !llvm::errorToBool(llvm::json::parse(text).takeError());
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these
/// LLVM's allocators would poison memory in their headers, which its libraries then use unawares. conda-forge's libFuzzer
/// brings a `new` of its own.
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0:alloc_dealloc_mismatch=0"; }

extern "C" int LLVMFuzzerInitialize(const int *count, char ***words) {
  llvm::StringRef name = *count > 1 ? (*words)[1] : "";
  name.consume_front("--as=");
  chosen = llvm::find_if(readers, [&](const auto &each) { return each.first == name; });
  require(chosen != std::end(readers), "the first option is --as, with the name of a kind of file");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, std::size_t size) {
  const std::string name = chosen->first.str();
  llvm::cantFail(report::write_file(name, {bytes, size}));
  outcome read = chosen->second(name);
  const report::result said = read ? std::move(*read) : report::result{report::findings_of(read.takeError())};
  require(llvm::none_of(said.findings, [](const report::finding &each) { return each.rule == "internal"; }),
          "the fault is the input's");
  report::render_text(said.findings, llvm::nulls());
  require(is_json([&](llvm::raw_ostream &out) { report::render_json(said, out); }), "the JSON is valid");
  require(is_json([&](llvm::raw_ostream &out) { report::render_sarif(said, {}, out); }), "the SARIF is valid");
  return 0;
}
// NOLINTEND(readability-identifier-naming)
