#include "rewrite/pass.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "frontend/toolchain.hpp"
#include "rewrite/contracts.hpp"
#include "rewrite/plain_c.hpp"
#include "rewrite/portable_header.hpp"

namespace sheath::rewrite {
namespace {

llvm::Error apply(tree &program, std::vector<edit> edits) {
  std::map<std::string, std::vector<edit>> by_file;
  for (edit &each : edits)
    by_file[each.where.file].push_back(std::move(each));

  std::map<std::string, edited_text> results;
  for (auto &[path, own] : by_file) {
    const auto found = program.files.find(path);
    if (found == program.files.end())
      return report::refusal("rewrite.foreign-file",
                             "this header must change (" + own.front().reason +
                                 ") but is no part of the program; include it by name, through -I",
                             {path});
    keep_contracts_in_place(found->second.text, own);
    llvm::Expected<edited_text> result = apply_edits(found->second.text, std::move(own));
    if (!result)
      return result.takeError();
    results.emplace(path, std::move(*result));
  }

  for (auto &[path, result] : results) {
    file &target = program.files.at(path);
    for (line_origin &origin : result.lines) {
      const line_origin &earlier = target.lines.at(origin.line - 1);
      origin.line = earlier.line;
      origin.reasons.insert(earlier.reasons.begin(), earlier.reasons.end());
    }
    target.text = std::move(result.text);
    target.lines = std::move(result.lines);
  }
  return llvm::Error::success();
}

/// From here on every source is SYCL, which is built as C++20 and without CUDA's headers.
void rename_sources(tree &program, const std::map<std::string, std::string> &new_paths) {
  for (frontend::source &input : program.sources) {
    if (const auto renamed = new_paths.find(input.path); renamed != new_paths.end()) {
      auto moved = program.files.extract(input.path);
      moved.key() = input.path = renamed->second;
      program.files.insert(std::move(moved));
      input.language = ir::language::sycl;
    }
    llvm::erase_if(input.flags, [](llvm::StringRef flag) {
      return flag.starts_with("--cuda-") || flag.starts_with("--offload-") || flag.starts_with("-fcuda-") ||
             flag.starts_with("-fgpu-") || flag.starts_with("-std=") ||
             flag == frontend::cuda::stand_in_headers_flag() || flag == "-isystem" + frontend::cuda_path("include");
    });
  }
}

llvm::Error run_pass(tree &program, const pass &each, std::vector<report::finding> &findings) {
  llvm::Expected<changes> wanted = each(program);
  if (!wanted)
    return wanted.takeError();
  std::set<report::finding> seen;
  llvm::erase_if(wanted->findings, [&](const report::finding &found) { return !seen.insert(found).second; });
  if (llvm::any_of(seen, [](const report::finding &found) { return found.level >= report::severity::refused; }))
    return report::failure(std::move(wanted->findings));
  llvm::append_range(findings, program.in_input(std::move(wanted->findings)));
  if (wanted->edits.empty() && wanted->now_sycl_files.empty())
    return llvm::Error::success();

  if (llvm::Error error = apply(program, std::move(wanted->edits)))
    return error;
  if (!wanted->now_sycl_files.empty())
    rename_sources(program, wanted->now_sycl_files);
  if (llvm::Error error = apply(program, missing_header_includes(program)))
    return error;
  if (llvm::Error error = check_plain_c(program))
    return error;
  return update_portable_header(program);
}

} // namespace

llvm::Expected<std::vector<report::finding>> run_passes(tree &program, llvm::ArrayRef<pass> passes) {
  std::vector<report::finding> findings;
  for (const pass &each : passes)
    if (llvm::Error error = run_pass(program, each, findings))
      return report::failure(program.in_input(report::findings_of(std::move(error))));
  return findings;
}

} // namespace sheath::rewrite
