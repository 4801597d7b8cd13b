#include "spaces/lower.hpp"

#include "spaces/infer/typing.hpp"
#include "spaces/lower/retype.hpp"
#include "spaces/questions.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::spaces {
namespace {

using kernel_test = llvm::function_ref<bool(const llvm::Function &)>;

row_table rows_of(typing &types) {
  row_table rows;
  const auto add = [&](const llvm::Value &value) {
    if (value.getType()->isPointerTy() && !llvm::isa<llvm::Function, llvm::InlineAsm>(value))
      rows[&value] = types.row_of(value);
  };
  llvm::for_each(types.function.args(), add);
  for (const llvm::Instruction &each : llvm::instructions(types.function)) {
    add(each);
    for (const llvm::Value *operand : each.operand_values())
      if (llvm::isa<llvm::Constant>(operand))
        add(*operand);
  }
  return rows;
}

void lower(llvm::Module &module, const forms &target, kernel_test is_kernel) {
  for (llvm::Function &each : module)
    if (!each.isDeclaration())
      llvm::EliminateUnreachableBlocks(each);
  std::vector<std::pair<llvm::Function *, row_table>> functions;
  inference known;
  for (llvm::Function &each : module)
    if (!each.isDeclaration())
      functions.emplace_back(&each, rows_of(is_kernel(each) ? known.of_kernel(each) : known.of_function(each)));
  constants fixed(module, target);
  for (const auto &[function, rows] : functions)
    retype(*function, rows, target, fixed);
  fixed.erase_old_variables();
}

} // namespace

void lower_to_tags(llvm::Module &module, const numbering &numbers) {
  for (llvm::Function &each : module) {
    adopt_opencl_questions(each);
    answer_questions(each);
  }
  lower(module, forms(module.getContext(), numbers, true), [](const llvm::Function &) { return true; });
  for (llvm::Function &each : llvm::make_early_inc_range(module))
    if (each.isDeclaration() && each.use_empty())
      each.eraseFromParent();
}

void lower_to_generic(llvm::Module &module, const numbering &numbers, kernel_test is_kernel) {
  lower(module, forms(module.getContext(), numbers, false), is_kernel);
}

} // namespace sheath::spaces
