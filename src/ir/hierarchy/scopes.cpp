#include "ir/hierarchy/scopes.hpp"

#include "ir/calls.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace sheath::ir {
namespace {

/// Whether `user` is a phi that leads only to phis, as the padding of a temporary does round an outer loop.
bool is_dead_phi(const llvm::User *user) {
  llvm::SmallSetVector<const llvm::User *, 8> reached;
  reached.insert(user);
  for (std::size_t next = 0; next < reached.size(); ++next) { // it grows meanwhile
    if (!llvm::isa<llvm::PHINode>(reached[next]))
      return false;
    reached.insert_range(reached[next]->users());
  }
  return true;
}

} // namespace

llvm::StringRef mark_of(const llvm::Value &value) {
  llvm::StringRef name = callee_name(value);
  return name.consume_front("__sheath_mark_") ? name : "";
}

item_scopes::item_scopes(const llvm::Function &function) {
  if (function.getParent()->getFunction("__sheath_mark_begin") == nullptr)
    return;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (mark_of(instruction) == "begin")
      add_scope(instruction);
}

void item_scopes::add_scope(const llvm::Instruction &begin) {
  for (llvm::SmallVector<const llvm::Instruction *> work{begin.getNextNode()}; !work.empty();) {
    const llvm::Instruction *next = work.pop_back_val();
    if (mark_of(*next) == "end" || !inside_.insert(next).second)
      continue;
    if (!next->isTerminator())
      work.push_back(next->getNextNode());
    else
      for (const llvm::BasicBlock *block : llvm::successors(next))
        work.push_back(&block->front());
  }
}

bool item_scopes::owns(const llvm::AllocaInst &variable) const {
  return llvm::any_of(variable.users(), [&](const llvm::User *user) {
    return contains(user) && llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
  });
}

bool item_scopes::is_regular() const {
  return llvm::all_of(inside_, [&](const llvm::Value *each) {
    return mark_of(*each) != "begin" && !llvm::isa<llvm::ReturnInst>(each) &&
           llvm::all_of(each->users(), [&](const llvm::User *user) { return contains(user) || is_dead_phi(user); });
  });
}

} // namespace sheath::ir
