#include "rewrite/plain_c.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "rewrite/inclusion.hpp"
#include "rewrite/portable_header.hpp"

namespace sheath::rewrite {
namespace {

/// The first file that a source reads, itself included, whose text has one of the words. Empty if there is none.
std::string first_with(const tree &program, const frontend::source &input, llvm::ArrayRef<llvm::StringRef> words) {
  for (const std::string &path : files_read_by(program, input))
    if (llvm::any_of(words,
                     [&](llvm::StringRef word) { return llvm::StringRef(program.files.at(path).text).contains(word); }))
      return path;
  return "";
}

} // namespace

void mark_plain_c(tree &program) {
  const llvm::StringRef signs[] = {"cuda.h", "cuda_runtime", "vector_types.h", "__CUDA", "sycl", portable_header_name};
  for (frontend::source &input : program.sources)
    if (input.path.ends_with(".c") && input.language == ir::language::sycl && !frontend::cuda::is_foreign_c(input) &&
        first_with(program, input, signs).empty())
      input.flags.emplace_back(frontend::cuda::foreign_c_flag);
}

llvm::Expected<std::vector<frontend::source>>
with_plain_c_marked(llvm::Expected<std::vector<frontend::source>> sources) {
  if (!sources)
    return sources;
  for (frontend::source &input : *sources)
    if (input.path.ends_with(".c"))
      if (const std::optional<tree> alone = llvm::expectedToOptional(read_tree({input})))
        input.flags = alone->sources.front().flags;
  return sources;
}

llvm::Error check_plain_c(const tree &program) {
  for (const frontend::source &input : program.sources)
    if (frontend::cuda::is_foreign_c(input))
      if (const std::string header = first_with(program, input, {portable_header_name}); !header.empty())
        return report::refusal("rewrite.c-header",
                               "this header would need C++, but " + program.relative(input.path) +
                                   " includes it; move what the device uses to a header of its own",
                               {header});
  return llvm::Error::success();
}

} // namespace sheath::rewrite
