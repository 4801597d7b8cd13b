#include "codegen/tool.hpp"

#include "report/finding.hpp"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace sheath::codegen {

llvm::Expected<tool_result> run_tool(llvm::StringRef program, llvm::ArrayRef<llvm::StringRef> arguments,
                                     llvm::StringRef input) {
  llvm::SmallString<128> paths[3];
  llvm::FileRemover removers[3];
  for (const auto &[path, remover] : llvm::zip_equal(paths, removers)) {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("sheath", "", path))
      return report::refusal("output.unwritable", "cannot make a temporary file: " + error.message());
    remover.setFile(path);
  }
  const auto &[source, output, log] = paths;
  if (llvm::Error error = llvm::writeToOutput(source, [&](llvm::raw_ostream &out) {
        out << input;
        return llvm::Error::success();
      }))
    return report::refusal("output.unwritable", llvm::toString(std::move(error)));

  llvm::SmallVector<llvm::StringRef> words(arguments);
  words.append({"-o", output, source});
  std::string problem;
  const int status =
      llvm::sys::ExecuteAndWait(program, words, std::nullopt, {std::nullopt, log.str(), log.str()}, 0, 0, &problem);
  auto written = llvm::MemoryBuffer::getFile(status == 0 ? output : log);
  if (status == 0 && written)
    return tool_result{true, (*written)->getBuffer().str()};
  return tool_result{false, problem + (written ? (*written)->getBuffer().trim().str() : "")};
}

} // namespace sheath::codegen
