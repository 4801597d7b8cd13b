#include "spaces/infer/typing.hpp"

#include "spaces/infer/rules.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::spaces {

type typing::of(const llvm::Value &value) {
  if (const auto *fixed = llvm::dyn_cast<llvm::Constant>(&value))
    return is_word(*value.getType()) || llvm::isa<llvm::ConstantExpr>(value) || value.getType()->isAggregateType()
               ? held.type_of(*fixed)
               : type();
  return values.lookup(&value);
}

type typing::of(const llvm::Use &operand) {
  if (!llvm::isa<llvm::Constant, llvm::Argument, llvm::AllocaInst, llvm::LoadInst, llvm::CallBase, llvm::IntToPtrInst>(
          operand.get()))
    return of(*operand.get());
  type placed;
  for (target each : of(*operand.get())) {
    each.site = each.site != nullptr ? each.site : &operand;
    placed.add(each);
  }
  return placed;
}

row narrowed(const row &bound, const target &each, bool is_certain) {
  row result = bound;
  // Where a pointer's origin is open, a declared space is the better witness.
  result.spaces = !is_certain && std::has_single_bit(each.within) ? each.within : bound.spaces & each.within;
  result.may_be_argument &= (result.spaces & own) != 0;
  return result;
}

row typing::row_of(const llvm::Value &pointer) {
  row found;
  for (const target &each : of(pointer)) {
    const bool is_open = held[each.object].is_row_variable() || each.object == object_id::foreign;
    row bound = held[is_open && !is_kernel ? object_id::unknown : each.object].spaces;
    if (each.object == object_id::foreign)
      bound |= held.escaped();
    found |= narrowed(bound, each, !is_open);
  }
  return found;
}

const typing *inference::find(const llvm::Function *callee) const {
  const auto found = functions_.find(callee);
  return found == functions_.end() ? nullptr : found->second.get();
}

/// From the leaves up, with a stack of its own, since a chain of calls may be of any length.
void inference::infer_callees(const llvm::Function &root) {
  std::vector<std::pair<const llvm::Function *, llvm::const_inst_iterator>> path{{&root, llvm::inst_begin(root)}};
  while (true) {
    auto &[function, next] = path.back();
    if (next != llvm::inst_end(function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&*next++);
      const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && !callee->isDeclaration() && functions_.try_emplace(callee).second)
        path.emplace_back(callee, llvm::inst_begin(callee));
    } else if (path.size() > 1) {
      functions_[function] = solve(*function, false, *this);
      path.pop_back();
    } else {
      return;
    }
  }
}

typing &inference::of_kernel(const llvm::Function &kernel) {
  if (!kernels_.contains(&kernel)) {
    infer_callees(kernel);
    kernels_[&kernel] = solve(kernel, true, *this);
  }
  return *kernels_[&kernel];
}

typing &inference::of_function(const llvm::Function &function) {
  if (functions_.try_emplace(&function).second) {
    infer_callees(function);
    functions_[&function] = solve(function, false, *this);
  }
  return *functions_[&function];
}

} // namespace sheath::spaces
