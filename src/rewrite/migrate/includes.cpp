#include "rewrite/migrate/includes.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "frontend/toolchain.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/portable_header.hpp"

#include <llvm/Support/FileSystem.h>

namespace sheath::rewrite::migrate {
namespace {

/// What nvcc declares before a file's first line. A file that needs no SYCL is spared the time that its headers take.
std::string preamble(const file_editor &file, const std::string &ours, bool has_changed) {
  const facts &known = file.program.known;
  const bool uses_overloads = known.use_overloads.contains(file.path);
  std::string text = has_changed || uses_overloads ? ours + "\n" : "";
  if (text.empty())
    for (const std::string header : {"assert.h", "limits.h", "math.h", "stdio.h", "stdlib.h", "string.h", "time.h"})
      text += "#include <" + header + ">\n";
  if (known.words.contains("__CUDACC__"))
    text += "#define SHEATH_HAS_KERNELS 1\n";
  for (const llvm::StringRef name : {"min", "max"})
    if (uses_overloads && known.words.contains(name))
      text += mappings_of(name).front().row->text + "\n";
  return text;
}

} // namespace

bool becomes_cpp(const std::string &path, const tree &program) {
  return path.ends_with(".c") && llvm::any_of(program.sources, [&](const frontend::source &input) {
           return input.path == path && input.language != ir::language::cuda && !frontend::cuda::is_foreign_c(input);
         });
}

bool is_cuda_header(const include_line &line, const tree &program) {
  const auto is_it = [&](const auto &each) { return each.first.ends_with("/" + line.name); };
  return (llvm::sys::fs::is_regular_file(frontend::cuda_path("include/" + line.name)) ||
          llvm::sys::fs::is_regular_file(frontend::installed("include/sheath/prelude/toolkit/" + line.name)) ||
          !library_of(line.name).empty()) &&
         llvm::none_of(program.files, is_it);
}

std::vector<edit> translate_includes(const file_editor &file, const tree &program, bool is_cuda_source,
                                     bool has_changed) {
  constexpr const char *reason = "the portable header brings SYCL, and takes the place of CUDA's headers";
  const std::string ours = header_include(program, file.path);
  std::vector<edit> edits;
  if (becomes_cpp(file.path, program)) {
    constexpr const char *linkage = "this file is now built as C++, and its names keep the linkage of C";
    const auto end = static_cast<unsigned>(file.text.size());
    edits.push_back({place_for_include(file.path, file.text), {ours + "\nextern \"C\" {\n"}, linkage});
    edits.push_back({{file.path, end, end}, {file.text.ends_with('\n') ? "}\n" : "\n}\n"}, linkage});
    has_changed = true;
  } else if (is_cuda_source || has_changed) {
    edits.push_back({place_for_include(file.path, file.text),
                     {is_cuda_source ? preamble(file, ours, has_changed) : ours + "\n"},
                     reason});
  }
  for (const include_line &line : file.tokens.includes())
    if (is_cuda_header(line, program))
      edits.push_back(
          {{file.path, line.begin, line.end}, is_cuda_source || has_changed ? pieces{} : pieces{ours}, reason});
  return edits;
}

} // namespace sheath::rewrite::migrate
