#include "rewrite/plain_c.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "rewrite/portable_header.hpp"

#include <llvm/ADT/SetVector.h>

namespace sheath::rewrite {
namespace {

/// The first file that a source reads, itself included, whose text has one of the words. Empty if there is none.
std::string first_with(const tree &program, const frontend::source &input, llvm::ArrayRef<llvm::StringRef> words) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> read;
  read.insert(input.path);
  for (std::size_t next = 0; next < read.size(); ++next) {
    const llvm::StringRef text = program.files.at(read[next]).text;
    if (llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); }))
      return read[next];
    read.insert_range(included_files(program, read[next], input));
  }
  return "";
}

} // namespace

void mark_plain_c(tree &program) {
  const llvm::StringRef signs[] = {"cuda.h", "cuda_runtime", "vector_types.h", "__CUDA", "sycl", portable_header_name};
  for (frontend::source &input : program.sources)
    if (input.path.ends_with(".c") && input.language == ir::language::sycl && first_with(program, input, signs).empty())
      input.flags.emplace_back(frontend::cuda::foreign_c_flag);
}

llvm::Error check_plain_c(const tree &program) {
  for (const frontend::source &input : program.sources)
    if (llvm::is_contained(input.flags, frontend::cuda::foreign_c_flag))
      if (const std::string header = first_with(program, input, {portable_header_name}); !header.empty())
        return report::refusal("rewrite.c-header",
                               "this header would need C++, but " + program.relative(input.path) +
                                   " includes it; move what the device uses to a header of its own",
                               {header});
  return llvm::Error::success();
}

} // namespace sheath::rewrite
