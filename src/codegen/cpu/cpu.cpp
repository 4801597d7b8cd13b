#include "codegen/cpu/cpu.hpp"

#include "codegen/cpu/atomics.hpp"
#include "codegen/cpu/debugging.hpp"
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/vectorise.hpp"
#include "codegen/cpu/waits.hpp"
#include "ir/builtins.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen {
namespace {

using namespace cpu;
using abi::cpu_level;

/// For a work-item by itself. It leaves out the passes that copy branches or widen integers, which vectors pay for.
constexpr llvm::StringLiteral simplify =
    "lower-expect,sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(loop-instsimplify,loop-deletion,loop-unroll-full),sroa<modify-cfg>,gvn,sccp,"
    "instcombine<no-verify-fixpoint>,sroa<modify-cfg>,dse,loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-"
    "fixpoint>,lcssa";

/// For an entry, once the work-item's function is inside its loops.
constexpr llvm::StringLiteral tidy = "mem2reg,early-cse,simplifycfg,loop-mssa(licm)";
constexpr llvm::StringLiteral tidy_vectors =
    "mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,early-cse,loop-mssa(licm),loop(indvars),"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr llvm::StringLiteral tidy_and_vectorise_loops =
    "mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop(loop-idiom,indvars),"
    "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,loop-unroll,"
    "instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg";

/// What decides which variants of a kernel are worth building.
struct kernel_traits {
  bool has_lanes; ///< whether neighbouring work-items can do different things
  bool has_loops;
  bool has_waits = false;
  bool has_collectives = false;
  unsigned instructions;

  explicit kernel_traits(llvm::Function &item)
      : has_lanes(!item.getArg(item_parameter::local_id)->use_empty() ||
                  !item.getArg(item_parameter::local_number)->use_empty()),
        has_loops(!llvm::LoopInfo(llvm::DominatorTree(item)).empty()), instructions(item.getInstructionCount()) {
    for (const llvm::CallInst *wait : waits_of(item)) {
      has_waits = true;
      has_collectives |= wait_of(*wait) != abi::wait_kind::barrier;
    }
  }

  unsigned width(cpu_level level) const { return has_collectives ? abi::sub_group_size : register_bits(level) / 32; }

  /// Twice the width hides the latency of a loop's recurrence, and halves the cost of a barrier.
  bool gains_from_double_width() const { return !has_collectives && (has_loops || has_waits) && instructions <= 400; }
};

/// Builds the variants of one kernel. Each hands the launches that do not suit it to the one built before it.
class kernel_builder {
public:
  kernel_builder(const ir::kernel &kernel, const cpu_options &options, ir::pass_runner &passes)
      : kernel_(kernel), options_(options), passes_(passes), name_(kernel.function->getName()),
        item_(make_work_item(kernel)) {}

  cpu_kernel build() {
    prepare();
    const kernel_traits traits(*item_.function);
    const bool has_levels = options_.optimisation > 0 && options_.triple.isX86();
    cpu_kernel built{};
    for (const cpu_level level : {cpu_level::baseline, cpu_level::avx2, cpu_level::avx512}) {
      if (level == cpu_level::baseline)
        add({});
      else if (has_levels && level == cpu_level::avx2)
        add_avx2(traits);
      else if (has_levels)
        add_avx512(traits);
      newest_->setLinkage(llvm::GlobalValue::ExternalLinkage);
      built.symbols[static_cast<int>(level)] = newest_->getName();
    }
    built.scratch_per_item = scratch_per_item_;
    return built;
  }

private:
  void prepare() {
    llvm::Function &function = *item_.function;
    set_level(function, cpu_level::baseline);
    if (options_.optimisation > 0)
      passes_.run(function, simplify);
    else
      keep_variables_in_memory(function);
    // What `restrict` promised of one work-item does not hold between several.
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      instruction.setMetadata(llvm::LLVMContext::MD_alias_scope, nullptr);
      instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
    }
    mark_spin_loops(function);
    resolve_scopes(function);
  }

  void add_avx2(const kernel_traits &traits) {
    constexpr cpu_level level = cpu_level::avx2;
    // Every launch must find a variant here, since the baseline has no fused multiply-add.
    const gangs for_any_group = traits.has_collectives ? gangs::span_rows : gangs::cover_rows;
    if (!traits.has_lanes || !add({level, traits.width(level), for_any_group}))
      add({.level = level});
    if (traits.has_lanes && traits.has_collectives)
      add({level, traits.width(level), gangs::fill_rows});
    else if (newest_width_ > 1 && traits.gains_from_double_width())
      add({level, 2 * traits.width(level), gangs::fill_rows});
  }

  void add_avx512(const kernel_traits &traits) {
    constexpr cpu_level level = cpu_level::avx512;
    if (newest_width_ == 1 && traits.has_loops && !traits.has_waits)
      add({.level = level});
    else if (newest_width_ > 1 && add({level, traits.width(level), gangs::fill_rows}) &&
             traits.gains_from_double_width())
      add({level, 2 * traits.width(level), gangs::fill_rows});
  }

  bool add(const variant &how) {
    llvm::ValueToValueMapTy unused;
    const work_item copy{llvm::CloneFunction(item_.function, unused), item_.group_variables};
    set_level(*copy.function, how.level);
    if (how.width > 1 && !vectorise(*copy.function, how, passes_))
      return false;
    lower_unobserved_atomics(*copy.function);
    const suspension waits = make_resumable(*copy.function, options_.optimisation > 0);
    const entry made = make_entry(kernel_, copy, how, waits, newest_);
    newest_ = made.function;
    newest_width_ = how.width;
    newest_->setName(name_ + "." + name_of(how.level) + ".x" + llvm::Twine(how.width) +
                     (how.layout == gangs::span_rows ? ".spanning" : ""));
    scratch_per_item_ = std::max(scratch_per_item_, scratch_per_item(how, waits));
    if (options_.optimisation > 0) {
      llvm::InlineFunctionInfo inlined;
      std::ignore = llvm::InlineFunction(*made.item_call, inlined); // a call that stays is only slower
      const bool is_quick_scalar = how.level != cpu_level::baseline || !options_.triple.isX86();
      passes_.run(*newest_, how.width > 1 ? tidy_vectors : is_quick_scalar ? tidy_and_vectorise_loops : tidy);
    }
    return true;
  }

  const ir::kernel &kernel_;
  const cpu_options &options_;
  ir::pass_runner &passes_;
  std::string name_;
  work_item item_;
  llvm::Function *newest_ = nullptr;
  unsigned newest_width_ = 0;
  std::uint64_t scratch_per_item_ = 0;
};

llvm::Error check_result(const llvm::Module &module) {
  for (const llvm::Function &function : module)
    if (llvm::any_of(llvm::instructions(function), [](const auto &each) { return ir::builtin_of(each).has_value(); }))
      return report::refusal("kernel.call",
                             "'" + llvm::demangle(function.getName()) +
                                 "' uses a work-item's ids or its group, but cannot be inlined into its kernel");
  std::string problems;
  if (llvm::raw_string_ostream out(problems); llvm::verifyModule(module, &out))
    return llvm::createStringError("the CPU back end made invalid code: " + problems);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::vector<cpu_kernel>> build_for_cpu(ir::program &program, const cpu_options &options) {
  auto machine = host_machine(options.triple);
  if (!machine)
    return machine.takeError();
  retarget(*program.module, **machine, options);
  ir::pass_runner passes(machine->get());
  std::vector<cpu_kernel> built;
  for (ir::kernel &kernel : program.kernels) {
    built.push_back(kernel_builder(kernel, options, passes).build());
    kernel.function = nullptr;
  }
  passes.run(*program.module, "globaldce");
  if (llvm::Error error = check_result(*program.module))
    return error;
  return built;
}

} // namespace sheath::codegen
