#include "codegen/guards/guards.hpp"

#include "codegen/guards/checks.hpp"
#include "codegen/guards/premises.hpp"
#include "ir/flat.hpp"
#include "ir/origins.hpp"
#include "ir/pointer_use.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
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
  void keep(verify::guard_plan plan) {
    made_.formulas = std::move(plan.formulas);
    made_.pointers = std::move(plan.pointers);
    made_.precondition = plan.precondition;
    if (const std::optional<ir::pointer_uses> uses = ir::trace_pointer_uses(*kernel_.function))
      made_.uses = uses->of_parameter;
  }

  void make_fast_variant() {
    llvm::ValueToValueMapTy unused;
    ir::kernel fast = kernel_;
    fast.function = llvm::CloneFunction(kernel_.function, unused);
    fast.function->setName(kernel_.function->getName() + ".fast");
    fast.function->addFnAttr(fast_attribute);
    made_.fast_function = fast.function->getName();

    const bool is_flat = ir::assume_flat_launch(*fast.function);
    const bool is_separable = survey.unguarded.empty() && can_be_separate(*fast.function, survey.pointers);
    const verify::access_survey own = verify::survey_accesses(fast);
    verify::guard_plan plan = verify::plan_guards(fast, own, {.proves = made_.header_offset != 0, .is_flat = is_flat});
    const bool is_better = is_flat || !plan.proved.empty();
    if (is_better)
      made_.on_cpu.emplace();
    // Checks cost registers, and only a fall-back has to make do with as few as the largest group leaves.
    if (is_separable || is_better || made_.header_offset != 0)
      made_.on_gpu = {.premises = is_separable ? abi::separate | abi::aligned : 0U};
    if (how_.checks)
      marker_.mark(fast, own, plan.proved);
    keep(std::move(plan));
  }

  ir::kernel &kernel_;
  const options &how_;
  kernel_guards made_;
  check_marker marker_;
};

void lower_checks(llvm::Function &variant, const kernel_guards &guarded, target where) {
  if (where == target::cpu)
    lower_checks_for_cpu(variant);
  else
    lower_checks_for_gpu(variant, guarded);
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
  }
  return all;
}

void lower_guards(ir::program &program, llvm::ArrayRef<kernel_guards> guarded, target where) {
  for (const auto [index, each] : llvm::enumerate(guarded)) {
    ir::kernel variant = program.kernels[index];
    lower_checks(*variant.function, each, where);
    llvm::Function *fast = each.fast_function.empty() ? nullptr : program.module->getFunction(each.fast_function);
    const std::optional<fast_variant> &wanted = each.on(where);
    if (fast != nullptr && !wanted)
      fast->eraseFromParent();
    if (!wanted)
      continue;
    const auto pointers = llvm::map_to_vector(each.pointers, [](const auto &pointer) { return pointer.argument; });
    rely_on(*fast, pointers, wanted->premises);
    lower_checks(*fast, each, where);
    llvm::Function *fall_back = std::exchange(variant.function, fast);
    fall_back->addFnAttr(fall_back_attribute);
    fast->takeName(fall_back); // it is the one that profilers and debuggers mostly show
    fall_back->setName(fast->getName() + ".fall_back");
    program.kernels.push_back(std::move(variant));
  }
}

} // namespace sheath::codegen::guards
