#include "codegen/tool.hpp"

#include "report/files.hpp"
#include "report/temporary.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace sheath::codegen {

llvm::Expected<tool_result> run_tool(llvm::StringRef program, llvm::ArrayRef<llvm::StringRef> arguments,
                                     llvm::StringRef input) {
  llvm::Expected<report::temporary_folder> folder = report::make_temporary_folder();
  if (!folder)
    return folder.takeError();
  const std::string source = **folder + "/input", output = **folder + "/output", log = **folder + "/log";
  if (llvm::Error error = report::write_file(source, input))
    return error;

  llvm::SmallVector<llvm::StringRef> words(arguments);
  words.append({"-o", output, source});
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(program, words, std::nullopt, {std::nullopt, log, log}, 0, 0, &problem);
  auto written = llvm::MemoryBuffer::getFile(status == 0 ? output : log);
  if (status == 0 && written)
    return tool_result{true, (*written)->getBuffer().str()};
  return tool_result{false, problem + (written ? (*written)->getBuffer().trim().str() : "")};
}

} // namespace sheath::codegen
