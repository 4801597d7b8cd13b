// `sycl::address_space_cast` asks where a pointer leads. Once all calls are inlined, the answer follows the pointer
// from its origin, through every choice between pointers.
#include "frontend/sycl/spaces.hpp"

#include "ir/normalise.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::frontend {
namespace {

/// As in <sycl/multi_ptr.hpp>: a bit for each `sycl::access::address_space`.
enum spaces : unsigned { in_global = 1, in_local = 2, in_constant = 4, in_private = 8, anywhere = 15 };

unsigned spaces_of_origin(const llvm::Value &origin) {
  const auto *parameter = llvm::dyn_cast<llvm::Argument>(&origin);
  if (origin.getType()->getPointerAddressSpace() == ir::space::local)
    return in_local;
  if (llvm::isa<llvm::AllocaInst>(origin) || (parameter != nullptr && parameter->hasByValAttr()))
    return in_private;
  return parameter != nullptr || llvm::isa<llvm::GlobalVariable>(origin) ? in_global | in_constant : anywhere;
}

class space_tracer {
public:
  llvm::Value *spaces_of(llvm::Value *pointer) {
    llvm::Value *origin = llvm::getUnderlyingObject(pointer, 0);
    if (llvm::Value *known = choices_.lookup(origin))
      return known;
    llvm::Type *word = llvm::Type::getInt32Ty(origin->getContext());
    if (auto *choice = llvm::dyn_cast<llvm::PHINode>(origin)) {
      llvm::PHINode *answer = llvm::IRBuilder<>(choice).CreatePHI(word, choice->getNumIncomingValues());
      choices_[origin] = answer;
      for (auto [value, from] : llvm::zip(choice->incoming_values(), choice->blocks()))
        answer->addIncoming(spaces_of(value), from);
      return answer;
    }
    if (auto *choice = llvm::dyn_cast<llvm::SelectInst>(origin))
      return choices_[origin] = llvm::IRBuilder<>(choice).CreateSelect(
                 choice->getCondition(), spaces_of(choice->getTrueValue()), spaces_of(choice->getFalseValue()));
    return llvm::ConstantInt::get(word, spaces_of_origin(*origin));
  }

private:
  llvm::DenseMap<llvm::Value *, llvm::Value *> choices_;
};

} // namespace

llvm::Error normalise_with_spaces(ir::program &kernels) {
  if (llvm::Error error = ir::normalise(kernels))
    return error;
  llvm::Function *query = kernels.module->getFunction("__sheath_spaces_of");
  if (query == nullptr)
    return llvm::Error::success();
  space_tracer tracer;
  for (llvm::User *user : llvm::make_early_inc_range(query->users())) {
    auto *call = llvm::cast<llvm::CallInst>(user);
    call->replaceAllUsesWith(tracer.spaces_of(call->getArgOperand(0)));
    call->eraseFromParent();
  }
  return ir::normalise(kernels); // the answers are mostly constants, and variables that were asked about are now free
}

} // namespace sheath::frontend
