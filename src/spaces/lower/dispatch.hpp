// What an access needs once its addresses have their forms.
#pragma once

#include "spaces/lower/forms.hpp"

namespace sheath::spaces {

/// An operand through which an instruction reaches memory. With several spaces, it is in the wide form.
struct address_operand {
  unsigned index;
  unsigned spaces;
};

/// With tags, replaces an access through variants by a switch over a copy for each space. Then it gives each call a
/// callee of the right type, and makes an atomic plain where only one work-item can write.
void finish_access(llvm::Instruction &access, llvm::ArrayRef<address_operand> addresses, const forms &target);

/// Whether a tagged pointer, which is in one of `possible`, is in one of `wanted`.
llvm::Value *test_tag(llvm::IRBuilderBase &builder, llvm::Value *pointer, unsigned possible, unsigned wanted);

} // namespace sheath::spaces
