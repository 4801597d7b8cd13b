#include "codegen/guards/guards.hpp"
#include "codegen/ptx/passes.hpp"
#include "ir/passes.hpp"
#include "spaces/lower.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace sheath::codegen::ptx {
namespace {

/// In a loop with more, LLVM keeps no element of an array in a register. Unrolled tiles soon have its default of 250.
constexpr unsigned most_accesses_of_a_loop = 2000;

bool is_entry(const llvm::Function &function) { return function.getCallingConv() == llvm::CallingConv::PTX_Kernel; }

bool computes_with_halves(const llvm::Function &entry) {
  return llvm::any_of(llvm::instructions(entry), [](const llvm::Instruction &each) {
    return each.getType()->isHalfTy() && llvm::isa<llvm::BinaryOperator, llvm::CallInst>(each);
  });
}

/// Or else the optimiser joins a load from local memory and one from a buffer into one of a generic address. The other
/// spaces stay generic for now, since casts would keep private variables in memory.
void tell_local_memory_apart(llvm::Module &module) {
  constexpr unsigned generic = ir::space::generic;
  spaces::lower_to_generic(module, {.global = generic, .local = ir::space::local, .constant = generic, .own = generic},
                           is_entry);
}

void prepare(llvm::Function &entry, ir::pass_runner &passes) {
  remove_closure_copies(entry);
  align_arrays(entry);
  guards::simplify_gpu_checks(entry, passes);
  if (entry.hasFnAttribute(guards::fall_back_attribute)) // it has no registers for that, and seldom runs
    keep_large_loops_rolled(entry);
  unroll_loops_over_variables(entry);
  if (entry.hasFnAttribute(guards::fast_attribute)) // it limits the size of a group, so it needs a fall-back
    unroll_gathering_loops(entry);
  // This keeps out the vectorisers, which `default<O3>` brings back. They gain only on halves, and can take minutes.
  if (!computes_with_halves(entry))
    entry.addFnAttr(llvm::Attribute::NoImplicitFloat);
}

/// LLVM's strength reduction would take a widened `i % 3` apart, into a division of 64 bits. It stops at a `freeze`.
void keep_remainders_narrow(llvm::Function &entry) {
  for (llvm::Instruction &each : llvm::instructions(entry))
    if (const auto *rest =
            llvm::isa<llvm::ZExtInst>(each) ? llvm::dyn_cast<llvm::Instruction>(each.getOperand(0)) : nullptr;
        rest != nullptr && rest->getOpcode() == llvm::Instruction::URem)
      each.setOperand(0, new llvm::FreezeInst(each.getOperand(0), "", each.getIterator()));
}

void refine(llvm::Function &entry, ir::pass_runner &passes) {
  widen_copies(entry);
  guards::mark_unchanging_loads(entry);
  if (unroll_waiting_loops(entry))
    passes.run(entry, "loop-unroll<O3;no-partial;no-peeling;no-runtime>,instcombine<no-verify-fixpoint>,early-cse,"
                      "infer-alignment,simplifycfg");
  if (!entry.hasFnAttribute(guards::fall_back_attribute))
    overlap_strided_loops(entry);
  keep_remainders_narrow(entry);
  choose_shuffle_modes(entry);
}

} // namespace

void optimise(llvm::Module &module, llvm::TargetMachine &machine, unsigned level) {
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = false;
  tuning.LoopVectorization = false;
  tuning.LicmMssaNoAccForPromotionCap = most_accesses_of_a_loop;
  ir::pass_runner passes(&machine, tuning);
  passes.run(module, "function(sroa)");
  tell_local_memory_apart(module);
  passes.run(module,
             "function(instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate),simplifycfg,loop-simplify)");
  for (llvm::Function &entry : llvm::make_filter_range(module, is_entry))
    prepare(entry, passes);
  passes.run(module, level == 0 ? "default<O1>" : "default<O3>");
  for (llvm::Function &entry : llvm::make_filter_range(module, is_entry)) {
    entry.removeFnAttr(llvm::Attribute::NoImplicitFloat);
    if (level != 0)
      refine(entry, passes);
    guards::finish_gpu_checks(entry);
  }
}

} // namespace sheath::codegen::ptx
