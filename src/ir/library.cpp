#include "ir/library.hpp"

#include "ir/location.hpp"

#include <llvm/Support/Path.h>

namespace sheath::ir {
namespace {

constexpr llvm::StringLiteral list_name = "sheath.library";

/// Rewritten code carries this header with it, so it is on no system path.
constexpr llvm::StringLiteral portable_header = "sheath.hpp";

} // namespace

void mark_as_library(const llvm::DISubprogram *function, llvm::Module &module) {
  if (function == nullptr)
    return;
  llvm::LLVMContext &context = module.getContext();
  llvm::MDNode *name = llvm::MDNode::get(context, llvm::MDString::get(context, function->getFilename()));
  llvm::NamedMDNode *list = module.getOrInsertNamedMetadata(list_name);
  if (!llvm::is_contained(list->operands(), name))
    list->addOperand(name);
}

library_files::library_files(const llvm::Module &module) {
  if (const llvm::NamedMDNode *list = module.getNamedMetadata(list_name))
    for (const llvm::MDNode *name : list->operands())
      names_.insert(llvm::cast<llvm::MDString>(name->getOperand(0))->getString());
}

report::location library_files::users_place(const llvm::Instruction &instruction, const kernel &owner) const {
  for (const llvm::DILocation *place = instruction.getDebugLoc(); place != nullptr; place = place->getInlinedAt())
    if (place->getLine() != 0 && !names_.contains(place->getFilename()) &&
        llvm::sys::path::filename(place->getFilename()) != portable_header)
      return location_of(place);
  return owner.where;
}

void keep_one_for_each_line(std::vector<report::location> &places) {
  llvm::sort(places);
  const auto same_line = [](const report::location &a, const report::location &b) {
    return a.line == b.line && a.file == b.file;
  };
  places.erase(llvm::unique(places, same_line), places.end());
}

} // namespace sheath::ir
