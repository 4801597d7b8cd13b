#include "verify/contract/writers.hpp"

#include "verify/check/inquiry.hpp"
#include "verify/contract/simplifier.hpp"

namespace sheath::verify::contract {
namespace {

constexpr std::size_t most_cells_in_a_loop = 16;

/// Gives the unknowns that an offset leaves open the values that a guard fixes, as `id == 0` does.
void complete(assignment &values, term guard, llvm::ArrayRef<term> unknowns) {
  const auto open = [&] { return llvm::filter_to_vector(unknowns, [&](term each) { return !values.contains(each); }); };
  for (const term test : conjuncts_of(guard))
    if (test->kind == op::equals && !test->is_opaque && !open().empty()) {
      const auto guesses =
          guess_solutions(substitution_for(values)(test->operands[0]), test->store->constant(test->value), open());
      for (const auto &each : guesses.front())
        values.insert(each);
    }
  estimator known(guard);
  for (const term each : open())
    values[each] = each->store->constant(std::max<wide>(known.range(each).low, 0));
}

} // namespace

term_list inverse::at(term actual, llvm::ArrayRef<term> unknowns) const {
  substitution here;
  here.set(offset, actual);
  term_list result;
  for (const term each : unknowns)
    result.push_back(values.contains(each) ? here(values.lookup(each)) : each);
  return result;
}

bool writers::may_differ(const region &target, unsigned id) const {
  return !past.is_alone && target.space != memory::own && (id >= 3 || target.space != memory::local) &&
         with.own()[id]->kind == op::symbol;
}

unsigned writers::common_width(const region &target, unsigned bits) const {
  for (const store &each : past.stores)
    if (each.target == &target)
      bits = std::min(bits, 8 * each.bytes);
  return bits;
}

const std::vector<cell> &writers::cells_of(const region &target, unsigned bits) {
  const auto [known, is_new] = cells_.try_emplace({&target, bits});
  for (const store &each : is_new ? llvm::ArrayRef(past.stores) : llvm::ArrayRef<store>()) {
    for (unsigned first = 0; each.target == &target && first < 8 * each.bytes; first += bits) {
      term value = each.value.exists() && first > 0 ? quotient(each.value, power_of_two(first)) : each.value;
      if (each.source.exists())
        value = with.load(each.source->operands[0], each.source->operands[1] + first / 8, bits);
      else if (each.fill.exists())
        value = each.fill * ((power_of_two(bits) - 1) / 255);
      known->second.push_back({&each, each.offset + first / 8, value});
    }
  }
  return known->second;
}

inverse writers::invert(term offset, term guard, term premise, llvm::ArrayRef<term> unknowns) {
  inverse result{with.variable("an offset", {})};
  std::vector<assignment> guesses = guess_solutions(offset, result.offset, unknowns);
  // An index such as `id ^ 1` is its own inverse.
  if (const wide scale = common_divisor(polynomial(offset).content(), polynomial(offset).constant);
      guesses[0].size() <= 1 && scale > 0)
    for (const term each : unknowns)
      if (substitution again; mentions(offset, each) &&
                              llvm::count_if(unknowns, [&](term other) { return mentions(offset, other); }) == 1) {
        again.set(each, quotient(result.offset, scale));
        guesses.emplace_back()[each] = quotient(again(offset), scale);
      }
  for (assignment &each : guesses)
    complete(each, guard, unknowns);

  simplifier simplest(*this, conjuncts_of(premise));
  const auto doubt_of = [&](const assignment &guess) {
    const term_list back = inverse{result.offset, guess}.at(offset, unknowns);
    term_list same;
    for (const auto [unknown, value] : llvm::zip(unknowns, back))
      same.push_back(equal(unknown, value));
    const term doubt = !conjoin(with.terms, same);
    return doubt->is_opaque ? doubt : simplest(doubt);
  };
  for (const bool asks : {false, true})
    for (const assignment &each : guesses)
      if (const term doubt = doubt_of(each);
          asks ? with.launch.oracle.solve_linear(doubt && premise).is == answer::impossible : doubt->is_false())
        return {result.offset, each, true};
  result.values = guesses.front();
  return result;
}

const inverse &writers::writer_of(const cell &written, std::size_t fixed) {
  const auto [known, is_new] = inverses_.try_emplace({&written, fixed});
  if (!is_new)
    return known->second;
  const store &source = *written.source;
  term_list unknowns(llvm::ArrayRef(source.counters).drop_front(fixed));
  const item own = with.own();
  for (unsigned id = 0; id < own.size(); ++id)
    if (may_differ(*source.target, id))
      unknowns.push_back(own[id]);
  term_list premises = conjuncts_of(premise_of(with.launch, past.run, source, {written.offset}));
  llvm::erase_if(premises, [&](term each) { return with.is_data(each); });
  return known->second = invert(written.offset, source.guard, conjoin(with.terms, premises), unknowns);
}

bool writers::is_written_once(std::size_t loop, llvm::ArrayRef<cell> inside) {
  const scope &summary = past.scopes[loop];
  const auto is_plain = [&](const cell &each) {
    return !each.source->is_atomic && each.value.exists() && writer_of(each, summary.start.loops.size()).is_exact;
  };
  // Where one iteration builds on another, the user's invariant is the better description.
  const auto builds_on_others = [&](const cell &each) {
    return llvm::any_of(subterms(each.value), [&](term part) {
      return with.meaning_of(part).is == sense::load &&
             with.launch.region_in(part->operands[1]) == each.source->target &&
             part->operands[1] != each.source->target->base + each.offset;
    });
  };
  return inside.size() <= most_cells_in_a_loop && llvm::all_of(inside, is_plain) &&
         !(summary.has_invariant_on_memory && llvm::any_of(inside, builds_on_others));
}

} // namespace sheath::verify::contract
