#include "verify/host_claims.hpp"

#include "host/comparison.hpp"

#include "verify/host_numbers.hpp"
#include "verify/term/digits.hpp"
#include "verify/term/estimator.hpp"
#include "verify/trace/world.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

using host_terms = llvm::SetVector<const host::term *>;

/// The labels of the loops around a step, as far out as `outermost`.
llvm::SmallVector<unsigned> loops_around(const host::step &at, const host::step *outermost = nullptr) {
  llvm::SmallVector<unsigned> labels;
  for (const host::step *loop = host::loop_around(at); loop != nullptr;
       loop = loop == outermost ? nullptr : host::loop_around(*loop))
    labels.push_back(loop->label);
  return labels;
}

/// The conditions, and the facts of symbols, that bear on `numbers`. The counters of `open_loops` give no facts.
host_terms truths_about(llvm::ArrayRef<const host::term *> numbers, llvm::ArrayRef<const host::term *> conditions,
                        llvm::ArrayRef<unsigned> open_loops = {}) {
  host_terms symbols, truths;
  const auto include = [&](const host::term *number) {
    host::for_each_symbol(number, [&](const host::term &each) {
      if (symbols.insert(&each) && each.fact != nullptr && !llvm::is_contained(open_loops, each.loop))
        truths.insert(each.fact);
    });
  };
  llvm::for_each(numbers, include);
  for (std::size_t done = 0; true;) {
    for (const host::term *each : conditions)
      host::for_each_symbol(each, [&](const host::term &symbol) {
        if (symbols.contains(&symbol))
          truths.insert(each);
      });
    if (done == truths.size())
      return truths;
    while (done < truths.size())
      include(truths[done++]);
  }
}

/// The symbol for each of the unknowns. Only one that varies can be replaced.
term_list symbols_for(const launch &facts, term_store &terms) {
  term_list symbols;
  for (const unknown &each : facts.unknowns)
    symbols.push_back(
        terms.symbol(
            {.name = each.name, .range = {each.lowest, each.highest}, .varies = variation::item, .typical = 3}) +
        0);
  return symbols;
}

term_list as_conditions(llvm::ArrayRef<expression> truths, term_store &terms, llvm::ArrayRef<term> symbols) {
  term_list conditions;
  for (const expression &each : truths)
    conditions.push_back(!equal(translate(terms, each, symbols), 0));
  return conditions;
}

} // namespace

host_claims::host_claims(llvm::ArrayRef<const host::term *> numbers, llvm::ArrayRef<const host::term *> conditions,
                         const host::step &at) {
  const host_terms truths = truths_about(numbers, conditions);
  const llvm::SmallVector<unsigned> loops = loops_around(at);
  launch facts;
  host_numbers reader(facts, truths.getArrayRef(), [&](const host::term &symbol) {
    return symbol.source == host::origin::input ||
           (symbol.source == host::origin::counter && llvm::is_contained(loops, symbol.loop));
  });
  reader.names_tested_numbers = true;
  std::vector<expression> forms;
  for (const host::term *each : numbers)
    forms.push_back(each != nullptr ? reader.size(each) : reader.value(nullptr));
  for (const host::term *each : truths)
    facts.constraints.push_back(reader.value(each));
  is_exact_ = llvm::none_of(facts.unknowns, [](const unknown &each) { return each.is_approximate; });
  unknowns_ = symbols_for(facts, terms_);
  facts_ = as_conditions(facts.constraints, terms_, unknowns_);
  for (const expression &each : forms)
    values_.push_back(translate(terms_, each, unknowns_));
}

host_claims::judgement host_claims::judge(term claim, bool only_if_always) {
  if (claim->is_true() || estimator(facts_).proves(claim))
    return {};
  if (claim->is_false())
    return {verdict::violated};
  const term known = conjoin(terms_, facts_);
  const solution found = only_if_always ? oracle_.solve_linear(known && !claim) : oracle_.solve(known && !claim);
  if (found.is == answer::impossible && !terms_.is_spoiled())
    return {};
  if (found.is == answer::possible && oracle_.solve_linear(known && claim).is == answer::impossible)
    return {verdict::violated};
  if (found.is != answer::possible || !is_exact_ || only_if_always)
    return {verdict::unknown};
  std::vector<std::string> values;
  for (const term each : unknowns_)
    if (subterms(claim).contains(each))
      values.push_back(to_string(each) + " = " + to_string(evaluate(each, found.values)));
  return {verdict::violated, " when " + llvm::join(values, " and ")};
}

interval host_claims::range(term value) { return estimator(facts_).range(value); }

std::optional<std::uint64_t> host_claims::upper_bound(term value) {
  const wide most = range(value).high;
  const auto is_free = [&](term part) {
    return part->kind == op::symbol && range(part).high >= power_of_two(30) && most >= power_of_two(20);
  };
  if (most >= power_of_two(62) || llvm::any_of(subterms(value), is_free))
    return std::nullopt;
  return std::max<wide>(most, 0);
}

bool only_bounds(const host::term *condition, const host::term &symbol) {
  const std::optional<host::comparison> order = host::as_comparison(condition);
  return !host::mentions_symbol(condition, symbol) ||
         (order && (host::is_plainly(order->low, symbol) || host::is_plainly(order->high, symbol)));
}

std::optional<host::byte_range> swept_by(const host::step &write, const host::step &loop,
                                         const host::conditions &ways) {
  const host::target *place = write.to.start.only();
  host::way inside = ways.to(write, &loop);
  if (place == nullptr || place->offset == nullptr || place->extent == nullptr ||
      host::constant_of(write.to.size) < 1 || !inside.is_complete)
    return std::nullopt;
  const llvm::SmallVector<unsigned> loops = loops_around(write, &loop);
  host_terms counters;
  host::for_each_symbol(place->offset, [&](const host::term &each) {
    const auto is_bound = [&](const host::term *test) { return only_bounds(test, each); };
    if (each.fact != nullptr && llvm::is_contained(loops, each.loop) &&
        (each.source == host::origin::counter || llvm::all_of(inside.conditions, is_bound)))
      counters.insert(&each);
  });
  if (counters.size() != loops.size())
    return std::nullopt;
  for (const host::term *each : counters)
    inside.conditions.push_back(each->fact);

  std::vector<const host::term *> numbers = inside.conditions;
  llvm::append_values(numbers, place->offset, place->extent);
  const host_terms truths = truths_about(numbers, ways.to(loop).conditions, loops);
  launch facts;
  host_numbers reader(facts, truths.getArrayRef(), [](const host::term &) { return false; });
  const expression offset_form = reader.size(place->offset), extent_form = reader.size(place->extent);
  std::vector<expression> tests;
  tests.reserve(inside.conditions.size());
  for (const host::term *each : inside.conditions)
    tests.push_back(reader.value(each));
  for (const host::term *each : truths)
    facts.constraints.push_back(reader.value(each));

  term_store terms;
  solver oracle;
  const term_list symbols = symbols_for(facts, terms);
  term_list unknowns, reached = as_conditions(tests, terms, symbols);
  for (const auto [symbol, source] : llvm::zip(symbols, reader.sources))
    if (counters.contains(source))
      unknowns.push_back(symbol);
  const term offset = translate(terms, offset_form, symbols), extent = translate(terms, extent_form, symbols);
  const term known = conjoin(terms, as_conditions(facts.constraints, terms, symbols));
  const wide size = write.to.size->value;
  const auto covers = [&](wide begin, term end) {
    const term start = terms.symbol({.name = "element", .range = {0, power_of_two(48)}}) * size + begin;
    substitution chosen;
    term claim = terms.truth(true);
    for (const auto &[counter, guess] : guess_digits(offset, start, unknowns)) {
      chosen.set(counter, guess);
      claim = claim && within(guess, counter->range);
    }
    claim = claim && chosen(conjoin(terms, reached) && equal(offset, start));
    return oracle.refutes(known && start < end && !claim) && !terms.is_spoiled();
  };
  if (covers(0, extent))
    return host::byte_range{};
  const interval starts = estimator(reached).range(offset);
  if (!interval{0, power_of_two(48)}.contains(starts) || !covers(starts.low, terms.constant(starts.high + size)))
    return std::nullopt;
  return host::byte_range{static_cast<std::int64_t>(starts.low), static_cast<std::int64_t>(starts.high + size)};
}

} // namespace sheath::verify
