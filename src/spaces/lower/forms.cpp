#include "spaces/lower/forms.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::spaces {
namespace {

constexpr unsigned tag_shift = 61;

std::uint64_t tag_number(form as) { return as == own ? 1 : as == local ? 2 : as == constant ? 3 : 0; }

} // namespace

unsigned forms::distinct(unsigned spaces) const {
  return numbers_.constant == numbers_.global && (spaces & constant) != 0 ? (spaces & ~constant) | global : spaces;
}

form forms::for_access(const row &pointer) const {
  const unsigned spaces = distinct(pointer.spaces);
  if (!std::has_single_bit(spaces) || (pointer.may_be_argument && !has_tags))
    return wide;
  return static_cast<space>(spaces);
}

form forms::for_value(const row &pointer) const {
  const form as = for_access(pointer);
  return pointer.may_be_null && as != global ? wide : as;
}

llvm::PointerType *forms::type_of(form as) const {
  const unsigned number = as == local                ? numbers_.local
                          : as == constant           ? numbers_.constant
                          : as == own                ? numbers_.own
                          : as == global || has_tags ? numbers_.global
                                                     : 0;
  return llvm::PointerType::get(context_, number);
}

llvm::Type *forms::stored(llvm::Type *written) const {
  if (has_tags && written->isPointerTy())
    return llvm::Type::getInt64Ty(context_);
  if (!has_tags || !written->isAggregateType())
    return written;
  const auto members = llvm::map_to_vector(written->subtypes(), [&](llvm::Type *each) { return stored(each); });
  if (llvm::equal(members, written->subtypes()))
    return written;
  if (written->isArrayTy())
    return llvm::ArrayType::get(members.front(), written->getArrayNumElements());
  return llvm::StructType::get(context_, members, llvm::cast<llvm::StructType>(written)->isPacked());
}

llvm::Value *forms::convert(llvm::IRBuilderBase &builder, const formed &pointer, form to) const {
  llvm::PointerType *wanted = type_of(to);
  llvm::Value *value = pointer.value;
  if (llvm::isa<llvm::UndefValue>(value))
    return llvm::UndefValue::get(wanted);
  if (!has_tags && value->getType() == wanted)
    return value;
  if (!has_tags)
    return builder.CreateAddrSpaceCast(builder.CreateAddrSpaceCast(value, type_of(wide)), wanted);
  if (tag_number(pointer.as) == tag_number(to))
    return value;
  llvm::Value *bits = builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (tag_number(pointer.as) == 0) // a mask, since a program that keeps bits of its own there will have wiped the tag
    bits = builder.CreateAnd(bits, (std::uint64_t{1} << tag_shift) - 1);
  else if (tag_number(to) == 0) // a sum, since LLVM has no other way to say it of a constant
    bits = builder.CreateAdd(bits, builder.getInt64(tag_number(pointer.as) << tag_shift));
  return builder.CreateIntToPtr(bits, wanted);
}

llvm::Value *forms::tag_of(llvm::IRBuilderBase &builder, llvm::Value *pointer) {
  return builder.CreateTrunc(builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), tag_shift),
                             builder.getInt32Ty());
}

llvm::ConstantInt *forms::tag_of(llvm::IRBuilderBase &builder, space where) {
  return builder.getInt32(tag_number(where));
}

} // namespace sheath::spaces
