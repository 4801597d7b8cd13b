#include "verify/guards/requirements.hpp"

#include "verify/contract/definitions.hpp"
#include "verify/contract/history.hpp"
#include "verify/guards/formulas.hpp"

namespace sheath::verify {
namespace {

using abi::formula_op;

constexpr std::size_t most_variables = 3;

/// No extent is taken to be 1.
launch any_geometry() {
  launch any{.unknowns = std::vector<unknown>(6)};
  for (const auto [index, extent] : llvm::enumerate(llvm::concat<std::optional<expression>>(any.groups, any.items)))
    extent = {expression::kind::unknown, static_cast<std::int64_t>(index)};
  return any;
}

class reader {
public:
  reader(const frontend::contract::specification &contracts, const ir::kernel &marked)
      : marked_(marked), launch_(marked, any_geometry(), assuming::defaults), arguments_(launch_.bind(marked, {})),
        with_(launch_, contracts) {
    launch_.may_limit_sizes = false;
    contract::define_functions(with_, marked);
    define_symbols();
  }

  requirements read() {
    requirements result;
    const auto take = [&](const contract::claim &precondition) {
      for (const term part : conjuncts_of(precondition.formula))
        add(implies(precondition.guard, with_room_for_lengths(part)));
      for (const contract::share &each : precondition.shares)
        if (const term room = rooms_.lookup(each.target); room.exists() && each.variables.size() <= most_variables)
          add_ends(precondition.guard && each.guard && !equal(each.numerator, 0), each.offset + each.bytes <= room,
                   each.variables);
      const frontend::contract::clause &source = with_.contracts.clauses[precondition.clause];
      for (const term each : tests_.takeVector())
        result.clauses.push_back({source.text, source.where, formulas_.write(each)});
    };
    contract::record(with_, marked_, arguments_, {.take_clause = take});
    result.formulas = std::move(formulas_.all);
    return launch_.terms.is_spoiled() ? requirements() : result;
  }

private:
  void define_symbols() {
    for (const auto [formal, source, value] : llvm::zip(marked_.function->args(), marked_.parameters, arguments_)) {
      if (source.kind == abi::argument_kind::pointer
              ? source.size == 0
              : !formal.getType()->isIntegerTy() || !llvm::is_contained({1U, 2U, 4U, 8U}, source.size))
        continue;
      const auto offset = static_cast<std::uint16_t>(source.closure_offset);
      formulas_.define(value, {source.is_signed ? formula_op::signed_argument : formula_op::unsigned_argument, offset,
                               static_cast<std::uint16_t>(source.size), 0});
      if (const region *target = launch_.region_at(value)) {
        rooms_[target] = launch_.terms.symbol({.name = "the room in " + target->name});
        formulas_.define(rooms_[target], {formula_op::room, offset, sizeof(void *), 0});
      }
    }
    for (std::uint16_t axis = 0; axis < 3; ++axis) {
      formulas_.define(launch_.groups[axis], {formula_op::groups, axis, 0, 0});
      formulas_.define(launch_.items[axis], {formula_op::items, axis, 0, 0});
    }
  }

  /// An array may be a part of its allocation, so a test of its length shows only that it needs so much room.
  term with_room_for_lengths(term test) const {
    for (const auto &[target, room] : rooms_) {
      const polynomial bytes = target->bytes.exists() ? polynomial(target->bytes) : polynomial();
      const term excess = test->kind == op::equals ? test->operands[0] - test->value : excess_of(test);
      if (bytes.parts.size() != 1 || !excess.exists())
        continue;
      const auto [length, size] = bytes.parts[0];
      const auto [factor, rest] = factor_out(excess, length);
      if (factor->is_constant() && (factor->value < 0 || (factor->value > 0 && test->kind == op::equals)))
        return (rest + factor * quotient(room, size)) * (factor->value < 0 ? 1 : -1) <= 0;
    }
    return test;
  }

  void add_ends(term range, term test, llvm::ArrayRef<term> variables) {
    if (variables.empty())
      return add(implies(range, test));
    for (const term end : contract::ends_of(range, variables[0])) {
      substitution there;
      there.set(variables[0], end);
      add_ends(within(end, variables[0]->range) && there(range), there(test), variables.drop_front());
    }
  }

  void add(term test) {
    for (const contract::item &ids : with_.outermost_items())
      if (const term instance = with_.as_item(ids)(test); !instance->is_true() && formulas_.can_write(instance))
        tests_.insert(instance);
  }

  const ir::kernel &marked_;
  world launch_;
  const term_list arguments_;
  contract::logic with_;
  formula_list formulas_;
  llvm::MapVector<const region *, term> rooms_; ///< the bytes from a pointer to the end of its allocation
  llvm::SmallSetVector<term, 4> tests_;
};

} // namespace

requirements requirements_of(const frontend::contract::specification &contracts, const ir::kernel &marked) {
  return reader(contracts, marked).read();
}

} // namespace sheath::verify
