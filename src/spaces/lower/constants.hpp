// A module's variables in their spaces, and the constants that refer to them.
#pragma once

#include "spaces/lower/forms.hpp"

namespace sheath::spaces {

class constants {
public:
  /// Makes a new variable for each that changes its space or holds pointers.
  constants(llvm::Module &module, const forms &target);

  formed pointer(llvm::Constant &old) const;
  /// A constant of the type that `forms::stored` gives.
  llvm::Constant *stored(llvm::Constant &old) const;

  /// Once no function uses them.
  void erase_old_variables();

private:
  const forms &target_;
  llvm::MapVector<llvm::GlobalVariable *, llvm::GlobalVariable *> replaced_;
};

} // namespace sheath::spaces
