#include "verify/host_logic/writes.hpp"

#include "host/syntax.hpp"
#include "verify/host_claims.hpp"
#include "verify/term/digits.hpp"

namespace sheath::verify::host_logic {
namespace {

bool is_never_exact(const host::term &) { return false; }

/// Whether the model has the bits of a number.
bool has_bits(const host::term *number) {
  return number != nullptr && number->type.bits <= 64 &&
         (!number->type.is_float || number->kind == host::op::constant || number->kind == host::op::symbol);
}

unsigned bytes_of(const host::term &number) { return (number.type.bits + 7) / 8; }

/// The condition on which a loop goes on, if it is left at one place only, which comes before `inner`. Otherwise null.
const host::term *only_test_of(const host::step &loop, const host::step &inner, host::term_pool &terms) {
  llvm::SmallDenseSet<unsigned> inside;
  std::vector<const host::step *> exits;
  host::for_each_step(loop.body, [&](const host::step &each) {
    if (each.kind == host::action::landing)
      inside.insert(each.label);
    else if (each.kind == host::action::jump)
      exits.push_back(&each);
  });
  llvm::erase_if(exits, [&](const host::step *each) { return inside.contains(each->label); });
  const host::step *test = exits.size() == 1 && exits[0]->index < inner.index ? exits[0]->parent : nullptr;
  if (test == nullptr || test->kind != host::action::branch || test->parent != &loop || test->value == nullptr ||
      test->checks_error)
    return nullptr;
  return !test->otherwise.empty() && exits[0]->index >= test->otherwise.front().index ? test->value
                                                                                      : terms.negation(test->value);
}

/// A counter's fact lists the value that it starts with before any other. Null if it has none.
const host::term *first_value_of(const host::term &counter, const host::term *fact) {
  if (fact->kind == host::op::equal && fact->operands[0] == &counter)
    return fact->operands[1];
  for (const host::term *each : fact->kind == host::op::symbol ? llvm::ArrayRef<const host::term *>() : fact->operands)
    if (const host::term *found = first_value_of(counter, each))
      return found;
  return nullptr;
}

/// A counter for each loop from `store` out to `outermost`, of which the store gets every value that `inside` allows.
/// That gains the conditions which make it so.
std::vector<const host::term *> counters_of(const host::step &store, const host::step &outermost, host::way &inside,
                                            host::term_pool &terms) {
  std::vector<const host::term *> counters, more;
  for (const host::step *around = store.parent; inside.is_complete; around = around->parent) {
    if (around->kind == host::action::branch && (around->value == nullptr || around->checks_error))
      break;
    if (around->kind != host::action::loop)
      continue;
    const std::size_t known = counters.size();
    host::for_each_symbol(store.to.start.only()->offset, [&](const host::term &each) {
      const auto is_bound = [&](const host::term *test) { return only_bounds(test, each); };
      if (each.loop == around->label && each.source == host::origin::counter &&
          llvm::all_of(inside.conditions, is_bound))
        counters.push_back(&each);
    });
    const host::term *test = only_test_of(*around, store, terms);
    const host::term *first =
        counters.size() == known + 1 ? first_value_of(*counters.back(), counters.back()->fact) : nullptr;
    if (test == nullptr || first == nullptr)
      break;
    llvm::append_values(more, counters.back()->fact, terms.substitute(test, counters.back(), first));
    if (around == &outermost) {
      llvm::append_range(inside.conditions, more);
      return counters;
    }
  }
  return {};
}

/// Whether a number may differ between the rounds of the loop that has this counter.
bool varies_with(const host::term *number, const host::term &counter) {
  bool varies = number == nullptr;
  host::for_each_symbol(number, [&](const host::term &each) {
    varies |= each.loop == counter.loop || each.newest_symbol > counter.newest_symbol;
  });
  return varies;
}

} // namespace

written writer::after(const host::step &at, const version &earlier, const version *source) {
  const host::target *to = at.to.start.only(), *from = at.from.start.only();
  if (source != nullptr && host::is_whole_object(at.to) && host::constant_of(from->offset) == 0)
    return {source};
  if (to->offset == nullptr || at.to.size == nullptr)
    return {};
  launch facts;
  host_numbers reader(facts, ways_.to(at).conditions, is_never_exact);
  const bool is_copy = source != nullptr && from->offset != nullptr;
  const bool has_value = at.kind != host::action::copy && has_bits(at.value);
  const expression forms[] = {reader.size(to->offset), reader.size(at.to.size),
                              is_copy     ? reader.size(from->offset)
                              : has_value ? reader.value(at.value)
                                          : expression{}};
  const term_list symbols = numbers_.symbols_for(facts, reader.sources);
  const term start = with_.launch.translate(forms[0], symbols), size = with_.launch.translate(forms[1], symbols),
             operand = with_.launch.translate(forms[2], symbols);
  const bool sets_bytes = has_value && (host::constant_of(at.value) == 0 ||
                                        (at.kind == host::action::fill && host::plain_name(at.callee) != "fill"));
  const unsigned width = has_value ? bytes_of(*at.value) : 0;
  const bool repeats_value = at.kind == host::action::fill || host::constant_of(at.to.size) == width;
  const auto inside = [=, this](const word &wanted) {
    if (is_copy)
      return memory_.read(*source, {operand + wanted.offset, wanted.bits, wanted.is_unsigned});
    if (sets_bytes)
      return wanted.cast(modulo(operand, 256) * ((power_of_two(wanted.bits) - 1) / 255));
    const bool is_whole =
        repeats_value && wanted.bits == 8 * width && modulo(wanted.offset, width)->range == interval{0, 0};
    return is_whole ? wanted.cast(operand) : term();
  };
  return {&memory_.patched(earlier, at, start, size, inside, is_copy ? source->depth : 0),
          numbers_.conjunction(facts.constraints, symbols), facts.assumes};
}

written writer::after_loop(const host::step &loop, const host::step &store, const version &earlier) {
  const host::target *to = store.to.start.only();
  if (store.kind != host::action::write || to == nullptr || to->offset == nullptr || !has_bits(store.value) ||
      host::constant_of(store.to.size) != bytes_of(*store.value))
    return {};
  host::way inside = ways_.to(store, &loop);
  const std::vector<const host::term *> counters = counters_of(store, loop, inside, host_terms_);
  if (counters.empty())
    return {};
  launch facts;
  host_numbers reader(facts, ways_.to(store).conditions, is_never_exact);
  const expression offset_form = reader.size(to->offset), value_form = reader.value(store.value);
  std::vector<expression> tests;
  tests.reserve(inside.conditions.size());
  for (const host::term *each : inside.conditions)
    tests.push_back(reader.value(each));

  // What else varies, such as a random number, is some function of the counters.
  term_list symbols = numbers_.symbols_for(facts, reader.sources), rounds;
  term_list limits;
  for (const auto [symbol, source, described] : llvm::zip_equal(symbols, reader.sources, facts.unknowns)) {
    if (llvm::is_contained(counters, source))
      symbol = rounds.emplace_back(with_.variable(
          described.name, intersection({described.lowest, described.highest},
                                       {source->type.is_signed ? -power_of_two(48) : 0, power_of_two(48)})));
    if (llvm::is_contained(counters, source) || !varies_with(source, *counters.back()))
      limits.push_back(within(symbol, {described.lowest, described.highest}));
  }
  for (const auto [symbol, source] : llvm::zip_equal(symbols, reader.sources))
    if (!llvm::is_contained(counters, source) && varies_with(source, *counters.back()))
      symbol = with_.fresh({.name = to_string(symbol), .range = symbol->range}, rounds);
  const term offset = with_.launch.translate(offset_form, symbols), value = with_.launch.translate(value_form, symbols);
  const term reached = numbers_.conjunction(tests, symbols) && conjoin(with_.terms, limits);
  const wide size = store.to.size->value;
  const term place = with_.variable("an offset", {});
  const llvm::DenseMap<term, term> guesses = guess_digits(offset, place, rounds);
  if (offset->is_opaque || reached->is_opaque || guesses.size() != counters.size())
    return {};

  substitution writer_of_place, written_place;
  written_place.set(place, offset);
  term hit = with_.terms.truth(true), is_inverse = equal(modulo(offset, size), 0);
  for (const term each : rounds) {
    writer_of_place.set(each, guesses.at(each));
    hit = hit && within(guesses.at(each), each->range);
    is_inverse = is_inverse && equal(written_place(guesses.at(each)), each);
  }
  if (!with_.launch.oracle.refutes(reached && !is_inverse))
    return {};
  hit = hit && writer_of_place(reached && equal(offset, place));
  const auto definition = [=, this, &earlier, stored = writer_of_place(value)](const word &wanted, term unknown) {
    if (wanted.bits != 8 * size || modulo(wanted.offset, size)->range != interval{0, 0})
      return unknown;
    substitution here;
    here.set(place, wanted.offset);
    return choice(here(hit), wanted.cast(here(stored)), memory_.read(earlier, wanted));
  };
  return {&memory_.defined(earlier, &loop, 0, definition), {}, facts.assumes};
}

} // namespace sheath::verify::host_logic
