#include "codegen/guards/guards.hpp"

#include "codegen/guards/gpu_checks.hpp"
#include "codegen/guards/premises.hpp"
#include "ir/flat.hpp"
#include "ir/origins.hpp"
#include "ir/pointer_use.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::codegen::guards {
namespace {

void warn_of_unguarded(const ir::kernel &kernel, const verify::access_survey &survey, const ir::library_files &library,
                       std::vector<report::finding> &warnings) {
  std::vector<report::location> places;
  places.reserve(survey.unguarded.size());
  for (const llvm::Instruction *each : survey.unguarded)
    places.push_back(library.users_place(*each, kernel));
  ir::keep_one_for_each_line(places);
  for (report::location &place : places)
    if (llvm::none_of(warnings, [&](const report::finding &old) { return old.where == place; }))
      warnings.push_back({.rule = "guard.unguarded",
                          .level = report::severity::undecided,
                          .message = "this access is unguarded, since its pointer's extent is not known; capture the "
                                     "pointer in the kernel, and do not load it from memory",
                          .where = std::move(place)});
}

class variant_maker {
public:
  variant_maker(ir::kernel &kernel, const options &how, const ir::library_files &library)
      : kernel_(kernel), how_(how), marker_(library, made_) {
    ir::expose_origins(*kernel.function);
    survey = verify::survey_accesses(kernel);
    if (how.checks && !survey.guardables.empty()) {
      made_.header_offset = add_bounds_parameters(kernel, survey.pointers.size());
      survey = verify::survey_accesses(kernel);
    }
  }

  kernel_guards make() {
    if (how_.makes_fast_variants)
      make_fast_variant();
    else
      keep(verify::plan_guards(kernel_, survey, {.proves = false}));
    if (how_.checks)
      marker_.mark(kernel_, survey, {});
    return std::move(made_);
  }

  verify::access_survey survey;

private:
  void keep(const verify::guard_plan &plan) {
    made_.formulas = plan.formulas;
    made_.pointers = plan.pointers;
    made_.precondition = plan.precondition;
    made_.sure_precondition = plan.sure_precondition;
    if (const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(*kernel_.function))
      made_.uses = uses->of_parameter;
  }

  ir::kernel copy_of(const ir::kernel &original, llvm::StringRef attribute) const {
    llvm::ValueToValueMapTy unused;
    ir::kernel copy = original;
    copy.function = llvm::CloneFunction(original.function, unused);
    copy.function->setName(kernel_.function->getName() + "." + attribute);
    copy.function->removeFnAttr(fast_attribute);
    copy.function->addFnAttr(attribute);
    return copy;
  }

  void make_fast_variant() {
    const ir::kernel fast = copy_of(kernel_, fast_attribute);
    made_.fast_function = fast.function->getName();

    const bool is_flat = ir::assume_flat_launch(*fast.function);
    const bool is_separable = survey.unguarded.empty() && can_be_separate(*fast.function, survey.pointers);
    const verify::access_survey own = verify::survey_accesses(fast);
    const verify::guard_plan plan =
        verify::plan_guards(fast, own, {.proves = made_.header_offset != 0, .is_flat = is_flat});
    keep(plan);
    const bool is_better = is_flat || !plan.proved.empty();
    if (is_better)
      made_.on_cpu.emplace();
    std::uint32_t premises = is_separable ? abi::separate | abi::aligned : 0U;
    if (is_separable)
      choose_aligned_pointers(fast, own, made_.pointers);
    if (made_.header_offset != 0 && (is_separable || plan.surely_proved.size() != plan.proved.size())) {
      make_tolerant_variant(fast, own, plan);
      premises |= abi::leading;
    }
    // Checks cost registers, and only a fall-back has to make do with as few as the largest group leaves.
    if (is_separable || is_better || made_.header_offset != 0)
      made_.on_gpu = {.premises = premises};
    if (how_.checks)
      mark_variant(fast, own, plan.proved);
  }

  /// From the fast variant before that has its checks.
  void make_tolerant_variant(const ir::kernel &fast, const verify::access_survey &of_fast,
                             const verify::guard_plan &plan) {
    const ir::kernel tolerant = copy_of(fast, tolerant_attribute);
    made_.tolerant_function = tolerant.function->getName();
    made_.tolerant.emplace();
    const verify::access_survey own = verify::survey_accesses(tolerant);
    llvm::DenseSet<verify::access_key> proved;
    for (const auto [original, copy] : llvm::zip_equal(of_fast.guardables, own.guardables))
      if (plan.surely_proved.contains({original.at, original.made.writes}))
        proved.insert({copy.at, copy.made.writes});
    mark_variant(tolerant, own, proved);
  }

  void mark_variant(const ir::kernel &variant, const verify::access_survey &own,
                    const llvm::DenseSet<verify::access_key> &proved) {
    marker_.mark(variant, own, proved);
    for (const check_mark &mark : marks_of(*variant.function))
      if (const std::optional<unsigned> number = indexed_pointer(mark, made_))
        made_.pointers[*number].is_indexed = 1;
  }

  ir::kernel &kernel_;
  const options &how_;
  kernel_guards made_;
  check_marker marker_;
};

void lower_checks(const ir::kernel &variant, const kernel_guards &guarded, target where) {
  if (where == target::cpu)
    lower_checks_for_cpu(*variant.function);
  else
    lower_checks_for_gpu(variant, guarded);
}

/// Appends a variant to the program's kernels if it is wanted, and otherwise erases it. Returns its function, or null.
llvm::Function *take_variant(ir::program &program, std::size_t kernel, llvm::StringRef name, bool is_wanted) {
  llvm::Function *function = name.empty() ? nullptr : program.module->getFunction(name);
  if (function != nullptr && !is_wanted)
    std::exchange(function, nullptr)->eraseFromParent();
  if (function != nullptr)
    program.kernels.emplace_back(ir::kernel(program.kernels[kernel])).function = function;
  return function;
}

} // namespace

std::vector<kernel_guards> add_guards(ir::program &program, const options &how,
                                      std::vector<report::finding> &warnings) {
  const ir::library_files library(*program.module);
  std::vector<kernel_guards> all;
  std::size_t next_on_cpu = program.kernels.size(), next_on_gpu = program.kernels.size();
  for (ir::kernel &kernel : program.kernels) {
    variant_maker maker(kernel, how, library);
    if (how.checks)
      warn_of_unguarded(kernel, maker.survey, library, warnings);
    kernel_guards &made = all.emplace_back(maker.make());
    if (made.on_cpu)
      made.on_cpu->index = next_on_cpu++;
    if (made.on_gpu)
      made.on_gpu->index = next_on_gpu++;
    if (made.tolerant)
      made.tolerant->index = next_on_gpu++;
  }
  return all;
}

void lower_guards(ir::program &program, llvm::ArrayRef<kernel_guards> guarded, target where) {
  for (const auto [index, each] : llvm::enumerate(guarded)) {
    llvm::Function *fall_back = program.kernels[index].function;
    lower_checks(program.kernels[index], each, where);
    const std::optional<fast_variant> &wanted = each.on(where);
    if (llvm::Function *fast = take_variant(program, index, each.fast_function, wanted.has_value()); wanted) {
      rely_on(program.kernels.back(), each.pointers, wanted->premises);
      lower_checks(program.kernels.back(), each, where);
      fall_back->addFnAttr(fall_back_attribute);
      fast->takeName(fall_back); // it is the one that profilers and debuggers mostly show
      fall_back->setName(fast->getName() + ".fall_back");
    }
    if (take_variant(program, index, each.tolerant_function, where == target::gpu) != nullptr)
      lower_checks(program.kernels.back(), each, where);
  }
}

} // namespace sheath::codegen::guards
