#include "frontend/cuda/lower.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/Regex.h>

namespace sheath::frontend::cuda {
namespace {

/// Clang packs the arguments of `printf` into a variable.
llvm::Value *lower_vprintf(call_site &site) {
  llvm::SmallVector<llvm::Value *> pointers;
  llvm::SmallVector<llvm::Value *> places;
  if (llvm::isa<llvm::AllocaInst>(site.argument(1)))
    places.push_back(site.argument(1));
  else if (!llvm::isa<llvm::ConstantPointerNull>(site.argument(1)))
    return nullptr;
  while (!places.empty())
    for (llvm::User *user : places.pop_back_val()->users()) {
      if (llvm::isa<llvm::GetElementPtrInst>(user))
        places.push_back(user);
      else if (llvm::isa<llvm::StoreInst>(user) && user->getOperand(0)->getType()->isPointerTy())
        pointers.push_back(user->getOperand(0));
    }
  return lower_printf(site, pointers);
}

/// The votes had these names before CUDA 9, and programs of that time declare them.
llvm::Value *lower_old_vote(call_site &site) {
  const bool is_vote =
      site.call.arg_size() == 1 && site.argument(0)->getType()->isIntegerTy() && site.type()->isIntegerTy();
  return is_vote ? site.opaque(ir::opaque::arbitrary) : nullptr;
}

constexpr lowering_row library[] = {
    {"all", lower_old_vote},
    {"any", lower_old_vote},
    {"vprintf", lower_vprintf},
    {"__assertfail", [](call_site &s) { return s.trap(); }},
};

/// A fetch through a texture reference. CUDA 12 has none, so programs that still use them declare these themselves.
llvm::Value *lower_texture_reference(call_site &site) {
  static const llvm::Regex fetch("^tex(1Dfetch|2Dgather|(1D|2D|3D|Cubemap)(Layered)?(Lod|Grad)?)$");
  if (!fetch.match(site.name) || site.call.hasStructRetAttr())
    return nullptr;
  for (unsigned index = 0; index < site.call.arg_size(); ++index)
    if (index > 0 && site.argument(index)->getType()->isPointerTy() && !site.call.isByValArgument(index))
      return nullptr;
  llvm::SmallVector<llvm::Value *> operands = site.arguments();
  if (llvm::any_of(operands, [](const llvm::Value *each) { return each->getType()->isPointerTy(); }))
    return site.opaque(ir::opaque::arbitrary);
  return site.opaque(ir::opaque::texel);
}

bool is_grid_barrier(llvm::StringRef symbol) {
  return symbol.starts_with("_ZNK18cooperative_groups") && symbol.ends_with("10grid_group4syncEv");
}

llvm::Value *lower_call(call_site &site) {
  if (site.call.isInlineAsm())
    return lower_inline_ptx(site);
  llvm::StringRef name = site.name;
  if (name.consume_front("llvm.nvvm.")) {
    site.name = name.str(); // only an intrinsic may have LLVM's prefix
    return lower_intrinsic(site, site.name);
  }
  if (name.consume_front("__nv_"))
    return lower_libdevice(site, name);
  if (is_grid_barrier(name))
    return site.builtin(ir::builtin::grid_barrier);
  if (name.starts_with("tex"))
    return lower_texture_reference(site);
  return lower_by(library, name, site);
}

/// `atomicAdd` and its kin order nothing, but Clang makes them sequentially consistent.
void relax_atomic(llvm::Instruction &instruction) {
  if (!instruction.isAtomic() || !written_in(instruction).starts_with("__") ||
      !written_in(instruction).contains("Atomic"))
    return;
  if (auto *change = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    change->setOrdering(llvm::AtomicOrdering::Monotonic);
  } else if (auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    exchange->setSuccessOrdering(llvm::AtomicOrdering::Monotonic);
    exchange->setFailureOrdering(llvm::AtomicOrdering::Monotonic);
  }
}

/// All `extern __shared__` arrays start at the same address.
void merge_dynamic_shared(llvm::Function &function) {
  llvm::SmallVector<llvm::Constant *> arrays;
  for (llvm::GlobalVariable &variable : function.getParent()->globals())
    if (ir::is_dynamic_shared(variable))
      arrays.push_back(&variable);
  if (arrays.size() < 2)
    return;
  llvm::convertUsersOfConstantsToInstructions(arrays, &function, false);
  llvm::Value *first = nullptr;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (llvm::Use &operand : instruction.operands())
      if (llvm::is_contained(arrays, operand.get())) {
        first = first != nullptr ? first : operand.get();
        operand.set(first);
      }
}

} // namespace

llvm::StringRef written_in(const llvm::Instruction &instruction) {
  const llvm::DILocation *place = instruction.getDebugLoc();
  return place != nullptr ? place->getScope()->getSubprogram()->getName() : "";
}

void keep_calls(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (is_grid_barrier(function.getName())) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
}

void lower(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function))
    relax_atomic(instruction);
  lower_calls(function, lower_call);
  merge_dynamic_shared(function);
}

} // namespace sheath::frontend::cuda
