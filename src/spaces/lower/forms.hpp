// The forms that a pointer takes on a target, and the conversions between them.
#pragma once

#include "spaces/lower.hpp"
#include "spaces/row.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::spaces {

/// The one space that a pointer's type says, or none for the wide form, which is tagged or generic.
using form = std::optional<space>;
inline constexpr form wide;

struct formed {
  llvm::Value *value = nullptr;
  form as{};
};

class forms {
public:
  forms(llvm::LLVMContext &context, const numbering &numbers, bool tags)
      : has_tags(tags), context_(context), numbers_(numbers) {}

  const bool has_tags;

  bool is_flat() const { return numbers_.own == numbers_.global; }
  /// The spaces of a row that the target tells apart.
  unsigned distinct(unsigned spaces) const;
  /// The form in which a pointer is used to reach memory, and the form in which it is kept. They differ for one that
  /// may be null, since only the wide form is sure to have a null that no object has.
  form for_access(const row &pointer) const;
  form for_value(const row &pointer) const;

  llvm::PointerType *type_of(form as) const;
  /// With tags, the type with integers for its pointers, as memory and aggregates hold them.
  llvm::Type *stored(llvm::Type *written) const;

  llvm::Value *convert(llvm::IRBuilderBase &builder, const formed &pointer, form to) const;

  /// The tag of a wide pointer, and that of a space. Global memory has none of its own.
  static llvm::Value *tag_of(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  static llvm::ConstantInt *tag_of(llvm::IRBuilderBase &builder, space where);

private:
  llvm::LLVMContext &context_;
  numbering numbers_;
};

} // namespace sheath::spaces
