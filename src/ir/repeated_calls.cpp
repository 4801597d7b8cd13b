#include "ir/repeated_calls.hpp"

#include "ir/normalise.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <unordered_map>

namespace sheath::ir {
namespace {

/// With its callees, and before anything is promoted.
constexpr double large_function = 500;
/// Unrolled ciphers and sorting networks have fewer, and are faster inlined.
constexpr unsigned most_multiplying_levels = 6;

struct node {
  std::vector<llvm::Function *> callees{}; ///< one for each call
  double instructions = 0, copies = 0, most_copies_of_a_caller = 0;
  unsigned multiplying_levels = 0;
  bool is_complete = false;
};

llvm::Function *defined_callee(llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() && kept_name(*callee).empty() ? callee : nullptr;
}

/// The large functions that a kernel reaches, without recursive calls.
class call_graph {
public:
  explicit call_graph(llvm::Function &kernel) {
    add(kernel);
    std::ranges::reverse(callers_first);
    nodes[&kernel].copies = 1;
    for (llvm::Function *each : callers_first) {
      node &caller = nodes[each];
      caller.multiplying_levels += caller.copies >= 1.5 * caller.most_copies_of_a_caller && each != &kernel ? 1 : 0;
      for (llvm::Function *called : caller.callees) {
        node &callee = nodes[called];
        callee.copies += caller.copies;
        callee.most_copies_of_a_caller = std::max(callee.most_copies_of_a_caller, caller.copies);
        callee.multiplying_levels = std::max(callee.multiplying_levels, caller.multiplying_levels);
      }
    }
  }

  std::unordered_map<const llvm::Function *, node> nodes;
  std::vector<llvm::Function *> callers_first;
  bool is_recursive = false;

private:
  const node &add(llvm::Function &function) {
    const auto [place, is_new] = nodes.try_emplace(&function);
    node &made = place->second;
    if (!is_new)
      return made;
    for (llvm::Instruction &each : llvm::instructions(function)) {
      ++made.instructions;
      llvm::Function *called = defined_callee(each);
      if (called == nullptr)
        continue;
      const node &callee = add(*called);
      is_recursive |= !callee.is_complete;
      made.instructions += callee.is_complete ? callee.instructions : 0;
      if (callee.is_complete && callee.instructions >= large_function)
        made.callees.push_back(called);
    }
    made.is_complete = true;
    if (made.instructions >= large_function)
      callers_first.push_back(&function);
    return made;
  }
};

/// Replaces calls of one function by jumps to a single call, after which a switch leads back.
llvm::CallInst &merge(llvm::ArrayRef<llvm::CallInst *> calls) {
  llvm::CallInst &first = *calls.front();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(first.getContext(), "shared_call", first.getFunction()));
  builder.SetCurrentDebugLocation(first.getDebugLoc());
  llvm::PHINode *site = builder.CreatePHI(builder.getInt32Ty(), calls.size());
  llvm::SmallVector<llvm::Value *> arguments;
  for (const llvm::Value *each : first.args())
    arguments.push_back(builder.CreatePHI(each->getType(), calls.size()));
  llvm::CallInst *shared = builder.CreateCall(first.getCalledFunction(), arguments);
  shared->setAttributes(first.getCalledFunction()->getAttributes());

  llvm::SwitchInst *way_back = nullptr;
  for (const auto [number, call] : llvm::enumerate(calls)) {
    llvm::BasicBlock *before = call->getParent();
    llvm::BasicBlock *after = before->splitBasicBlock(call, "returned");
    before->getTerminator()->setSuccessor(0, shared->getParent());
    site->addIncoming(builder.getInt32(number), before);
    for (const auto [merged, given] : llvm::zip_equal(arguments, call->args()))
      llvm::cast<llvm::PHINode>(merged)->addIncoming(given, before);
    if (way_back == nullptr)
      way_back = builder.CreateSwitch(site, after);
    else
      way_back->addCase(builder.getInt32(number), after);
    if (!call->use_empty()) { // a copy, which the next call does not overwrite
      llvm::PHINode *result = llvm::IRBuilder<>(call).CreatePHI(call->getType(), 1);
      result->addIncoming(shared, shared->getParent());
      call->replaceAllUsesWith(result);
    }
    call->eraseFromParent();
  }
  return *shared;
}

/// A value that is used after a jump back may now seem to have been skipped.
void keep_values_in_variables(llvm::Function &kernel) {
  const llvm::DominatorTree dominators(kernel);
  std::vector<llvm::Instruction *> skipped;
  for (llvm::Instruction &each : llvm::instructions(kernel))
    if (llvm::any_of(each.uses(), [&](const llvm::Use &use) { return !dominators.dominates(&each, use); }))
      skipped.push_back(&each);
  for (llvm::Instruction *each : skipped)
    llvm::DemoteRegToStack(*each);
}

} // namespace

double most_copies(llvm::Function &kernel) {
  const call_graph graph(kernel);
  double most = 1;
  for (const auto &[function, each] : graph.nodes)
    most = std::max(most, each.copies);
  return most;
}

void share_repeated_calls(llvm::Function &kernel) {
  const call_graph graph(kernel);
  if (graph.is_recursive || llvm::none_of(graph.nodes, [](const auto &each) {
        return each.second.multiplying_levels > most_multiplying_levels;
      }))
    return;
  for (llvm::Function *callee : llvm::drop_begin(graph.callers_first)) {
    std::vector<llvm::CallInst *> calls;
    for (llvm::User *user : llvm::to_vector(callee->users()))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(user);
          call != nullptr && call->getFunction() == &kernel && call->getCalledFunction() == callee)
        calls.push_back(llvm::isa<llvm::InvokeInst>(call) ? llvm::changeToCall(llvm::cast<llvm::InvokeInst>(call))
                                                          : llvm::cast<llvm::CallInst>(call));
    llvm::InlineFunctionInfo unused;
    if (!calls.empty()) // a call that stays is inlined later
      std::ignore = llvm::InlineFunction(calls.size() == 1 ? *calls.front() : merge(calls), unused);
  }
  keep_values_in_variables(kernel);
}

} // namespace sheath::ir
