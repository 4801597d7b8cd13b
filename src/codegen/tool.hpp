// Running a program that turns one file into another, such as an assembler.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace sheath::codegen {

struct tool_result {
  bool has_succeeded;
  std::string text; ///< the file that it wrote, or else what it printed
};

/// The program gets `arguments`, of which the first is its name, and then `-o OUTPUT INPUT`.
llvm::Expected<tool_result> run_tool(llvm::StringRef program, llvm::ArrayRef<llvm::StringRef> arguments,
                                     llvm::StringRef input);

} // namespace sheath::codegen
