#include "spaces/questions.hpp"

#include "ir/calls.hpp"
#include "ir/normalise.hpp"
#include "spaces/infer/typing.hpp"

#include <sheath/abi/builtins.hpp>

#include <llvm/IR/InstIterator.h>

namespace sheath::spaces {
namespace {

llvm::Value *ask(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result, llvm::Value *pointer,
                 unsigned spaces) {
  llvm::FunctionCallee question = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, result, builder.getPtrTy(), builder.getInt32Ty());
  auto &declared = *llvm::cast<llvm::Function>(question.getCallee());
  declared.setDoesNotAccessMemory();
  declared.setDoesNotThrow();
  declared.setWillReturn();
  return builder.CreateCall(question,
                            {builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()), builder.getInt32(spaces)});
}

constexpr std::pair<llvm::StringRef, space> opencl_casts[] = {
    {"__to_global", global}, {"__to_local", local}, {"__to_private", own}};

/// What stands for a call of OpenCL C's, or null if it is no question.
llvm::Value *adopted(llvm::CallInst &call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  llvm::IRBuilder<> builder(&call);
  for (const auto &[cast, where] : opencl_casts)
    if (name == cast) {
      llvm::Value *found = ask(builder, cast_name, builder.getPtrTy(), call.getArgOperand(0), where);
      llvm::Value *typed = builder.CreateAddrSpaceCast(found, call.getType()); // LLVM does not take null to stay null
      return builder.CreateSelect(builder.CreateIsNull(found), llvm::Constant::getNullValue(call.getType()), typed);
    }
  if (!name.starts_with("_Z9get_fence"))
    return nullptr;
  return builder.CreateSelect(ask_test(builder, call.getArgOperand(0), local), builder.getInt32(abi::fence_local),
                              builder.getInt32(abi::fence_global));
}

class answerer {
public:
  explicit answerer(typing &types) : types_(types) {}

  /// Whether `pointer` is in `spaces`. `null_counts` is false where the answer for null makes no difference.
  llvm::Value *answer(llvm::Value *pointer, unsigned spaces, bool null_counts, llvm::Instruction &question) {
    while (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(pointer) &&
           decided(*pointer, spaces, null_counts) == nullptr)
      pointer = llvm::cast<llvm::Instruction>(pointer)->getOperand(0);
    if (llvm::Value *fixed = decided(*pointer, spaces, null_counts))
      return fixed;
    const std::tuple key(pointer, spaces, null_counts);
    if (const auto known = answers_.find(key); known != answers_.end())
      return known->second;

    const auto of = [&](llvm::Value *choice) { return answer(choice, spaces, null_counts, question); };
    auto *made = llvm::dyn_cast<llvm::Instruction>(pointer);
    llvm::IRBuilder<> builder(&question);
    if (auto *choice = llvm::dyn_cast<llvm::PHINode>(pointer)) {
      llvm::PHINode *merged = llvm::IRBuilder<>(choice).CreatePHI(builder.getInt1Ty(), choice->getNumIncomingValues());
      answers_[key] = merged;
      for (auto [value, from] : llvm::zip(choice->incoming_values(), choice->blocks()))
        merged->addIncoming(of(value), from);
      return merged;
    }
    builder.SetInsertPoint(made != nullptr ? *made->getInsertionPointAfterDef()
                                           : question.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (auto *choice = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
      llvm::Value *if_true = of(choice->getTrueValue());
      llvm::Value *if_false = of(choice->getFalseValue());
      return answers_[key] = builder.CreateSelect(choice->getCondition(), if_true, if_false);
    }
    return answers_[key] = ask_test(builder, pointer, spaces);
  }

private:
  llvm::Value *decided(const llvm::Value &pointer, unsigned spaces, bool null_counts) {
    const row found = types_.row_of(pointer);
    const unsigned possible = found.spaces | (found.may_be_null && null_counts ? global : 0U);
    if ((possible & spaces) != 0 && (possible & ~spaces) != 0)
      return nullptr;
    return llvm::ConstantInt::getBool(pointer.getContext(), (possible & spaces) != 0);
  }

  typing &types_;
  std::map<std::tuple<llvm::Value *, unsigned, bool>, llvm::Value *> answers_;
};

} // namespace

llvm::Value *ask_test(llvm::IRBuilderBase &builder, llvm::Value *pointer, unsigned spaces) {
  return ask(builder, test_name, builder.getInt1Ty(), pointer, spaces);
}

unsigned spaces_asked_by(const llvm::CallBase &question) {
  const auto *fixed = llvm::dyn_cast<llvm::ConstantInt>(question.getArgOperand(1));
  return fixed != nullptr ? fixed->getZExtValue() : all_spaces;
}

bool is_test(const llvm::Value &value) { return ir::callee_name(value) == test_name; }

bool is_question(const llvm::Value &value) { return is_test(value) || ir::callee_name(value) == cast_name; }

void adopt_opencl_questions(llvm::Function &function) {
  for (llvm::Instruction &each : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
    if (llvm::Value *question = call != nullptr ? adopted(*call) : nullptr) {
      call->replaceAllUsesWith(question);
      call->eraseFromParent();
    }
  }
}

bool answer_questions(llvm::Function &kernel) {
  const llvm::Module &module = *kernel.getParent();
  if (module.getFunction(cast_name) == nullptr && module.getFunction(test_name) == nullptr)
    return false;
  std::vector<std::pair<llvm::CallInst *, llvm::Value *>> questions;
  for (llvm::Instruction &each : llvm::instructions(kernel))
    if (is_question(each))
      questions.emplace_back(llvm::cast<llvm::CallInst>(&each), nullptr);
  if (questions.empty())
    return false;

  inference types;
  answerer answers(types.of_kernel(kernel));
  for (auto &[question, answer] : questions)
    answer = answers.answer(question->getArgOperand(0), spaces_asked_by(*question), is_test(*question), *question);
  for (auto [question, answer] : questions) {
    if (!is_test(*question)) {
      llvm::Value *pointer = question->getArgOperand(0);
      llvm::Value *null = llvm::Constant::getNullValue(pointer->getType());
      const auto *fixed = llvm::dyn_cast<llvm::ConstantInt>(answer);
      answer = fixed == nullptr ? llvm::IRBuilder<>(question).CreateSelect(answer, pointer, null)
               : fixed->isOne() ? pointer
                                : null;
    }
    question->replaceAllUsesWith(answer);
    question->eraseFromParent();
  }
  return true;
}

llvm::Error specialise(ir::program &kernels) {
  if (llvm::Error error = ir::normalise(kernels))
    return error;
  bool has_asked = false;
  for (const ir::kernel &each : kernels.kernels)
    has_asked |= answer_questions(*each.function);
  // The answers are mostly constants, and variables that were asked about are now free.
  return has_asked ? ir::normalise(kernels) : llvm::Error::success();
}

} // namespace sheath::spaces
