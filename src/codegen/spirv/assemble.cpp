#include "codegen/spirv/assemble.hpp"

#include "codegen/spirv/mend.hpp"
#include "codegen/tool.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace sheath::codegen::spirv {

void keep_copy(llvm::StringRef bytes, llvm::StringRef extension) {
  const std::string folder = llvm::sys::Process::GetEnv("SHEATH_KEEP_SPIRV").value_or("");
  if (folder.empty() || llvm::sys::fs::create_directories(folder))
    return;
  llvm::consumeError(llvm::writeToOutput(folder + "/" + llvm::utohexstr(llvm::xxh3_64bits(bytes)) + extension.str(),
                                         [&](llvm::raw_ostream &out) { return out << bytes, llvm::Error::success(); }));
}

void retarget(llvm::Module &module) {
  const llvm::Triple target("spirv64v1.4-unknown-unknown");
  module.setTargetTriple(target);
  module.setDataLayout(target.computeDataLayout());
}

llvm::Expected<std::string> assemble(const llvm::Module &module, const std::string &llc) {
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(module, out);
  llvm::Expected<tool_result> ran = run_tool(llc, {"llc", "-O0", "--filetype=obj", "--disable-symbolication"}, bitcode);
  if (!ran)
    return ran.takeError();
  if (!ran->has_succeeded) {
    keep_copy(bitcode, ".bc");
    return llvm::createStringError("LLVM's SPIR-V back end fails on it: " +
                                   llvm::StringRef(ran->text).split('\n').first);
  }
  llvm::Expected<std::string> code = mend_words(ran->text);
  if (code)
    keep_copy(*code, ".spv");
  return code;
}

} // namespace sheath::codegen::spirv
