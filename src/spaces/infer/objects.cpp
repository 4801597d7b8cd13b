// The objects of a function's memory: its variables, and the constants that name them.
#include "spaces/infer/memory.hpp"

#include "ir/builtins.hpp"

#include <llvm/Analysis/ConstantFolding.h>

namespace sheath::spaces {

using enum object::kind;

memory::memory(const llvm::DataLayout &layout, bool is_kernel) : layout_(layout), is_kernel_(is_kernel) {
  constexpr row anywhere{all_spaces, true, true};
  // In the order of `object_id`.
  for (const row &spaces : {row{0, true}, anywhere, anywhere, row{global, true}, row{global}, row{own}})
    objects_.push_back({.spaces = spaces});
}

object_id memory::add(object made) {
  objects_.push_back(std::move(made));
  has_changed_ = true;
  return object_id{static_cast<unsigned>(objects_.size() - 1)};
}

type memory::address_of(const llvm::Value &origin) {
  const auto *global_variable = llvm::dyn_cast<llvm::GlobalVariable>(&origin);
  // All of CUDA's dynamic shared arrays are one.
  const llvm::Value *name = global_variable != nullptr && ir::is_dynamic_shared(*global_variable) ? nullptr : &origin;
  if (const auto known = named_.find(name); known != named_.end())
    return type(known->second);

  const space where = space_of(origin);
  const bool is_argument = llvm::isa<llvm::Argument>(origin);
  const bool is_table = where == constant || (global_variable != nullptr && global_variable->isConstant());
  if (where == global && !is_table) {
    named_[name] = object_id::buffer;
    if (global_variable != nullptr && global_variable->hasInitializer())
      let_escape(addresses_in(*global_variable->getInitializer()));
    return type(object_id::buffer);
  }
  const object::kind what = is_table ? table : where == local && !is_kernel_ ? borrowed : variable;
  const type address(named_[name] =
                         add({what, &origin, {.spaces = where, .may_be_argument = where == own && is_argument}}));
  if (where == own && is_argument && is_kernel_)
    store(address, offsets::far, type(object_id::foreign).narrowed(global)); // the host wrote it
  return address;
}

type memory::type_of(const llvm::Constant &value) {
  if (llvm::isa<llvm::GlobalVariable>(value))
    return address_of(value);
  if (llvm::isa<llvm::UndefValue>(value))
    return {};
  if (value.getType()->isAggregateType()) {
    type whole;
    for (const piece &each : pieces_of(*value.getType(), layout_))
      if (each.is_word)
        whole.add(word_in(value, each.offset).slots(0, 1, each.offset));
    return whole;
  }
  if (value.isNullValue())
    return type(object_id::null);
  const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&value);
  if (expression == nullptr)
    return type(object_id::number);
  type first = type_of(*expression->getOperand(0));
  if (expression->isCast() && is_word(*value.getType()))
    return first;
  const auto *step = llvm::dyn_cast<llvm::GEPOperator>(expression);
  if (step != nullptr && !expression->getOperand(0)->isNullValue())
    return first.moved(offsets_of(*step, layout_));
  for (const llvm::Use &operand : expression->operands())
    let_escape(type_of(*llvm::cast<llvm::Constant>(operand)));
  return type(object_id::number);
}

type memory::word_in(const llvm::Constant &whole, std::int64_t offset) {
  const llvm::Constant *found =
      llvm::ConstantFoldLoadFromConst(const_cast<llvm::Constant *>(&whole), llvm::Type::getInt64Ty(whole.getContext()),
                                      llvm::APInt(64, offset, true), layout_);
  if (found != nullptr)
    return type_of(*found);
  let_escape(addresses_in(whole));
  return type(object_id::foreign);
}

type memory::addresses_in(const llvm::Constant &initialiser) {
  if (const auto known = addresses_in_.find(&initialiser); known != addresses_in_.end())
    return known->second;
  type found;
  if (llvm::isa<llvm::ConstantAggregate>(initialiser))
    for (const llvm::Use &member : initialiser.operands())
      found.add(addresses_in(*llvm::cast<llvm::Constant>(member)));
  else if (llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr>(initialiser))
    found = type_of(initialiser);
  return found.empty() ? found : addresses_in_[&initialiser] = found;
}

type memory::addresses_in(const object &constant) {
  const auto *written = llvm::dyn_cast<llvm::GlobalVariable>(constant.origin);
  return written != nullptr && written->hasInitializer() ? addresses_in(*written->getInitializer()) : type();
}

type memory::load_from_table(const object &constant, const offsets &place) {
  type found = addresses_in(constant);
  const auto *written = llvm::dyn_cast<llvm::GlobalVariable>(constant.origin);
  if (found.empty() || !written->hasDefinitiveInitializer())
    found.add(type(object_id::foreign));
  else if (place.is_exact())
    return word_in(*written->getInitializer(), place.phase);
  else
    found.add(type(object_id::null));
  return found;
}

type memory::parameter_type(const llvm::Argument &formal) {
  type whole;
  for (const piece &each : pieces_of(*formal.getType(), layout_)) {
    if (!each.is_word)
      continue;
    const object_id given = !is_kernel_ ? add({.what = parameter, .origin = &formal, .sources = {{{}, {each.offset}}}})
                            : formal.getType()->isIntegerTy() ? object_id::number
                                                              : object_id::foreign;
    whole.add(target{given, static_cast<unsigned>(each.offset)});
  }
  return whole;
}

} // namespace sheath::spaces
