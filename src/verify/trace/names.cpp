#include "verify/trace/names.hpp"

#include "ir/location.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instruction.h>

namespace sheath::verify {

std::string axis_suffix(unsigned axis) { return {'.', "xyz"[axis]}; }

std::string source_name(const llvm::Value &variable) {
  const std::string full = llvm::demangle(variable.getName());
  llvm::StringRef name = full;
  if (const std::size_t scope = name.rfind("::"); scope != llvm::StringRef::npos)
    name = name.drop_front(scope + 2);
  // LLVM adds suffixes to private variables, and Clang prefixes OpenCL's local ones with their kernel.
  if (llvm::isa<llvm::Instruction>(variable))
    name = name.split('.').first;
  else if (const llvm::StringRef last = name.rsplit('.').second; !last.empty() && !llvm::isDigit(last[0]))
    name = last;
  return name.empty() ? "a private array" : name.str();
}

report::location place_of(const llvm::Instruction *instruction, const ir::kernel &kernel) {
  const llvm::DILocation *place = instruction != nullptr ? instruction->getDebugLoc().get() : nullptr;
  for (; place != nullptr; place = place->getInlinedAt())
    if (place->getLine() != 0)
      return ir::location_of(place);
  return kernel.where;
}

} // namespace sheath::verify
