// Built-ins, intrinsics and other calls.
#include "ir/builtins.hpp"
#include "ir/maths.hpp"
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/words.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

bool has_no_effect(const llvm::CallBase &call) {
  const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
  return intrinsic != nullptr && call.getType()->isVoidTy() && intrinsic->isAssumeLikeIntrinsic();
}

bool is_pure(const llvm::CallBase &call, const llvm::Function &callee) {
  if (callee.isTargetIntrinsic() || !callee.isDeclaration())
    return false;
  const auto is_pointer = [](const llvm::Value *argument) { return argument->getType()->isPointerTy(); };
  return call.doesNotAccessMemory() ||
         (ir::is_maths_function(callee.getName()) && llvm::none_of(call.args(), is_pointer));
}

} // namespace

void explorer::pass_barrier(const llvm::CallBase &call, bool is_group) {
  unchanged_.clear();
  const term argument = at_.number(scalar_of(*call.getArgOperand(0)), 32, false);
  if (probes_ == 0)
    result_.meetings.push_back(
        {now(call), is_group ? term() : argument, false, is_group ? term_list{argument} : term_list{}});
  // Flags or a mask that are not constant order nothing.
  const wide bits = argument->is_constant() ? argument->value : 0;
  phase_[local_clock] = phase_[local_clock] + (is_group && (bits & abi::fence_local) != 0 ? 1 : 0);
  phase_[global_clock] = phase_[global_clock] + (is_group && (bits & abi::fence_global) != 0 ? 1 : 0);
  phase_[sub_group_clock] = phase_[sub_group_clock] + (!is_group && bits == power_of_two(32) - 1 ? 1 : 0);
}

void explorer::annotate(const llvm::CallBase &call, bool is_precondition) {
  const term condition = is_set(at_, scalar_of(*call.getArgOperand(0)), 32);
  if (probes_ == 0)
    result_.annotations.push_back({now(call), condition, is_precondition});
  if (how_.takes_annotations)
    at_.establish(condition);
}

term explorer::in_other_item(term value, unsigned bits) {
  if (value->newest > launch_.first.self->id)
    return at_.arbitrary(interval::of_signed(bits));
  substitution other;
  rename(other, launch_.first, launch_.second);
  return other(value);
}

term explorer::run_builtin(const llvm::CallBase &call) {
  using enum ir::builtin;
  const ir::builtin which = *ir::builtin_of(call);
  switch (which) {
  case local_id:
    return launch_.first.local[ir::axis_of(call)] + 0;
  case local_size:
    return launch_.items[ir::axis_of(call)] + 0;
  case group_id:
    return launch_.first.group[ir::axis_of(call)] + 0;
  case group_count:
    return launch_.groups[ir::axis_of(call)] + 0;
  case lane:
    return modulo(launch_.linear_id(launch_.first), abi::sub_group_size);
  case barrier:
  case sub_group_barrier:
    pass_barrier(call, which == barrier);
    return {};
  case grid_barrier:
    unchanged_.clear();
    if (probes_ == 0)
      result_.meetings.push_back({now(call), term(), true});
    for (const clock kind : {local_clock, global_clock, grid_clock})
      phase_[kind] = phase_[kind] + 1;
    return {};
  case precondition:
  case assumption:
    annotate(call, which == precondition);
    return {};
  case tally: {
    term_list arguments = at_.counters;
    arguments.append(launch_.first.group.begin(), launch_.first.group.end());
    const interval counts{0, (launch_.items[0] * launch_.items[1] * launch_.items[2])->range.high};
    return terms_.apply(terms_.declare({.name = "a count over the group", .range = counts, .is_opaque = true}),
                        arguments);
  }
  case other:
    return in_other_item(scalar_of(*call.getArgOperand(0)), bits_of(call.getType()));
  case shuffle:
  case ballot:
    break;
  }
  return at_.arbitrary(interval::of_signed(32), "a value from other lanes");
}

void explorer::run_call(const llvm::CallBase &call) {
  const llvm::Function *callee = call.getCalledFunction();
  const bool matters = shape_.matters(call);
  term_list value;
  if (callee == nullptr) {
    give_up(&call, call.isInlineAsm() ? "inline assembly" : "a call through a pointer");
  } else if (const std::optional<ir::builtin> called = ir::builtin_of(call)) {
    if ((how_.exchanges_meet || how_.with_obligations) && probes_ == 0 &&
        (called == ir::builtin::shuffle || called == ir::builtin::ballot))
      result_.meetings.push_back({now(call), how_.exchanges_meet
                                                 ? terms_.constant(power_of_two(32) - 1)
                                                 : at_.number(scalar_of(*call.getArgOperand(0)), 32, false)});
    if (matters || call.getType()->isVoidTy())
      value = {run_builtin(call)};
  } else if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    const term bytes = at_.number(scalar_of(*bulk->getLength()), bits_of(bulk->getLength()->getType()), false);
    if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(bulk))
      touch(call, *copy->getRawSource(), bytes, use::read);
    touch(call, *bulk->getRawDest(), bytes, use::write);
  } else if (callee->getName() == ir::async_copy_name) {
    unchanged_.clear();
    value = {start_copy(call)};
  } else if (callee->getName() == ir::async_wait_name) {
    unchanged_.clear();
    await_copies(call);
  } else if (is_pure(call, *callee)) {
    if (matters)
      value = by_element(call, llvm::SmallVector<const llvm::Value *, 3>(call.args()));
  } else if (callee->isDeclaration() &&
             (call.onlyAccessesInaccessibleMemory() || has_no_effect(call) || callee->getName() == "printf" ||
              callee->getName() == "__assert_fail") &&
             !(callee->isTargetIntrinsic() && call.isConvergent() && call.getType()->isVoidTy())) {
    if (matters)
      value = arbitrary_value(call.getType());
  } else {
    give_up(&call, (callee->isDeclaration() ? "the call of '" : "the recursive call of '") +
                       llvm::demangle(callee->getName()) + "'");
  }
  if (matters && !call.getType()->isVoidTy() && !result_.gap)
    values_[&call] = std::move(value);
}

} // namespace sheath::verify
