#include "codegen/cpu/cpu.hpp"

#include "codegen/cpu/atomics.hpp"
#include "codegen/cpu/debugging.hpp"
#include "codegen/cpu/loop_invariants.hpp"
#include "codegen/cpu/loop_versions.hpp"
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/traps.hpp"
#include "codegen/cpu/vector/vectorise.hpp"
#include "codegen/cpu/waits.hpp"
#include "codegen/guards/guards.hpp"
#include "ir/builtins.hpp"
#include "ir/conversions.hpp"
#include "spaces/lower.hpp"
#include "spaces/questions.hpp"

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
    "loop-mssa(loop-rotate,licm),loop(loop-instsimplify,loop-deletion,loop-unroll-full),"
    "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,sroa<modify-cfg>,gvn,sccp,"
    "instcombine<no-verify-fixpoint>,sroa<modify-cfg>,dse,loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-"
    "fixpoint>,lcssa";

/// For loops of which little but arithmetic is left.
constexpr llvm::StringLiteral fold_invariants =
    "simplifycfg,instcombine<no-verify-fixpoint>,reassociate,loop-mssa(licm),"
    "simplifycfg,instcombine<no-verify-fixpoint>,reassociate,loop-mssa(licm),instcombine<no-verify-fixpoint>,"
    "reassociate,loop-mssa(licm),"
    "loop(indvars,loop-deletion),simplifycfg,instcombine<no-verify-fixpoint>,lcssa";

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

  /// NEON's registers have four lanes, and a gang takes two of them.
  unsigned width(cpu_level level) const {
    return has_collectives ? abi::sub_group_size : std::max(register_bits(level) / 32, 8U);
  }

  /// How many times that width is worth a variant. Twice the width also halves the cost of a barrier.
  unsigned widest_multiple(const vectorised &found) const {
    if (instructions > 400 || !(has_loops || has_waits))
      return 1;
    return has_waits ? 2 : std::min(found.useful_multiple, instructions <= 150 ? 4U : 2U);
  }
};

/// Builds the variants of one kernel. Each hands the launches that do not suit it to the one built before it.
class kernel_builder {
public:
  kernel_builder(const ir::kernel &kernel, const cpu_options &options, ir::pass_runner &passes)
      : kernel_(kernel), options_(options), passes_(passes), name_(kernel.function->getName()),
        is_rare_(kernel.function->hasFnAttribute(guards::fall_back_attribute)),
        has_fall_back_(kernel.function->hasFnAttribute(guards::fast_attribute)), item_(make_work_item(kernel)) {}

  cpu_kernel build() {
    prepare();
    const kernel_traits traits(*item_.function);
    const bool has_levels = options_.optimisation > 0 && options_.triple.isX86();
    const bool has_neon = options_.optimisation > 0 && options_.triple.isAArch64();
    cpu_kernel built{};
    for (const cpu_level level : {cpu_level::baseline, cpu_level::avx2, cpu_level::avx512}) {
      if (level == cpu_level::baseline && has_levels && has_fall_back_)
        continue;
      if (level == cpu_level::baseline && !has_neon)
        add({});
      else if (level == cpu_level::baseline || (has_levels && level == cpu_level::avx2))
        add_narrow_vectors(level, traits);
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
    ir::saturate_conversions(function);
    if (options_.optimisation > 0)
      passes_.run(function, simplify);
    else
      keep_variables_in_memory(function);
    forget_alias_scopes(function); // what `restrict` promised of one work-item does not hold between several
    if (options_.optimisation > 0 && gather_traps(function))
      passes_.run(function, "simplifycfg,instsimplify,loop-mssa(licm)");
    if (options_.optimisation > 0 && hoist_guarded_invariants(function))
      passes_.run(function, fold_invariants);
    mark_spin_loops(function);
    resolve_scopes(function);
  }

  /// For AVX2, or for NEON, which is AArch64's baseline.
  void add_narrow_vectors(cpu_level level, const kernel_traits &traits) {
    // Every launch must find a variant here, since x86's baseline has no fused multiply-add.
    variant for_any_group{level, traits.width(level), traits.has_collectives ? gangs::span_rows : gangs::cover_rows};
    if (traits.has_lanes && traits.has_loops && !traits.has_waits && !is_rare_) {
      add({.level = level});
      for_any_group.shortest_row = 2;
    }
    if (!(traits.has_lanes && add(for_any_group)) && for_any_group.shortest_row == 1)
      add({.level = level});
    if (is_rare_)
      return;
    if (traits.has_lanes && traits.has_collectives)
      add_for_sub_groups(level);
    else if (newest_gang_ && traits.widest_multiple(*newest_gang_) > 1)
      add({level, traits.widest_multiple(*newest_gang_) * traits.width(level), gangs::fill_rows});
  }

  void add_avx512(const kernel_traits &traits) {
    constexpr cpu_level level = cpu_level::avx512;
    if (is_rare_) {
      // A proof's bounds are too loose mostly where there are loops or barriers.
      if (newest_gang_ && (traits.has_loops || traits.has_waits))
        add({level, traits.width(level), gangs::fill_rows});
      return;
    }
    if (!newest_gang_ && traits.has_loops && !traits.has_waits)
      add({.level = level});
    if (newest_gang_ && traits.has_collectives)
      return add_for_sub_groups(level);
    for (unsigned multiple = 1; newest_gang_ && multiple <= traits.widest_multiple(*newest_gang_); multiple *= 2)
      if (!add({level, multiple * traits.width(level), gangs::fill_rows}))
        return;
  }

  void add_for_sub_groups(cpu_level level) {
    add({level, abi::sub_group_size, gangs::pair_rows});
    add({level, abi::sub_group_size, gangs::fill_rows});
  }

  bool add(const variant &how) {
    llvm::ValueToValueMapTy unused;
    const work_item copy{llvm::CloneFunction(item_.function, unused), item_.group_variables};
    set_level(*copy.function, how.level);
    const bool is_quick_scalar =
        how.width == 1 && options_.optimisation > 0 && (how.level != cpu_level::baseline || !options_.triple.isX86());
    const std::optional<vectorised> gang = how.width > 1 ? vectorise(*copy.function, how, passes_) : std::nullopt;
    if (how.width > 1 && !gang)
      return false;
    if (is_quick_scalar) {
      passes_.run(*copy.function, "loop-simplify,lcssa");
      version_loops(*copy.function, nullptr, passes_);
    }
    lower_traps(*copy.function);
    lower_unobserved_atomics(*copy.function);
    const suspension waits = make_resumable(*copy.function, options_.optimisation > 0);
    const entry made = make_entry(kernel_, copy, how, waits, newest_);
    newest_ = made.function;
    newest_gang_ = gang;
    newest_->setName(name_ + "." + name_of(how.level) + ".x" + llvm::Twine(how.width) +
                     (how.layout == gangs::span_rows   ? ".spanning"
                      : how.layout == gangs::pair_rows ? ".paired"
                                                       : ""));
    scratch_per_item_ = std::max(scratch_per_item_, scratch_per_item(how, waits));
    if (options_.optimisation > 0) {
      llvm::InlineFunctionInfo inlined;
      std::ignore = llvm::InlineFunction(*made.item_call, inlined); // a call that stays is only slower
      passes_.run(*newest_, how.width > 1 ? tidy_vectors : is_quick_scalar ? tidy_and_vectorise_loops : tidy);
    }
    return true;
  }

  const ir::kernel &kernel_;
  const cpu_options &options_;
  ir::pass_runner &passes_;
  std::string name_;
  bool is_rare_;       ///< it only stands in for another kernel, so few variants will do
  bool has_fall_back_; ///< which serves the baseline too
  work_item item_;
  llvm::Function *newest_ = nullptr;
  std::optional<vectorised> newest_gang_;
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
  // An address reaches any memory of a CPU, but only a tag says which.
  if (const llvm::Function *test = program.module->getFunction(spaces::test_name); test && !test->use_empty())
    spaces::lower_to_tags(*program.module, {.global = 0, .local = ir::space::local, .constant = 0, .own = 0});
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
