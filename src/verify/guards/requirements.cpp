#include "verify/guards/requirements.hpp"

#include "verify/contract/definitions.hpp"
#include "verify/contract/history.hpp"
#include "verify/guards/formulas.hpp"

namespace sheath::verify {
namespace {

void define_symbols(const world &launch, const ir::kernel &marked, llvm::ArrayRef<term> arguments,
                    formula_list &formulas) {
  using abi::formula_op;
  for (const auto [formal, source, value] : llvm::zip(marked.function->args(), marked.parameters, arguments))
    if (source.kind == abi::argument_kind::pointer
            ? source.size != 0
            : formal.getType()->isIntegerTy() && llvm::is_contained({1U, 2U, 4U, 8U}, source.size))
      formulas.define(value,
                      {source.is_signed ? formula_op::signed_argument : formula_op::unsigned_argument,
                       static_cast<std::uint16_t>(source.closure_offset), static_cast<std::uint16_t>(source.size), 0});
  for (std::uint16_t axis = 0; axis < 3; ++axis) {
    formulas.define(launch.groups[axis], {formula_op::groups, axis, 0, 0});
    formulas.define(launch.items[axis], {formula_op::items, axis, 0, 0});
  }
}

} // namespace

requirements requirements_of(const frontend::contract::specification &contracts, const ir::kernel &marked) {
  world launch(marked, {}, assuming::nothing);
  const term_list arguments = launch.bind(marked, {});
  contract::logic with(launch, contracts);
  contract::define_functions(with, marked);
  formula_list formulas;
  define_symbols(launch, marked, arguments, formulas);
  contract::item first, last;
  for (const auto [low, high, extent] : llvm::zip(first, last, llvm::concat<term>(launch.groups, launch.items))) {
    low = launch.terms.constant(0);
    high = extent - 1;
  }

  requirements result;
  const auto take = [&](const contract::claim &precondition) {
    llvm::SmallSetVector<term, 4> tests;
    for (const term part : conjuncts_of(precondition.formula))
      for (const contract::item &ids : {first, last})
        if (const term test = with.as_item(ids)(implies(precondition.guard, part));
            !test->is_true() && formulas.can_write(test))
          tests.insert(test);
    const frontend::contract::clause &source = contracts.clauses[precondition.clause];
    for (const term each : tests)
      result.clauses.push_back({source.text, source.where, formulas.write(each)});
  };
  contract::record(with, marked, arguments, {.take_clause = take});
  result.formulas = std::move(formulas.all);
  return launch.terms.is_spoiled() ? requirements() : result;
}

} // namespace sheath::verify
