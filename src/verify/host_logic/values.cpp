#include "verify/host_logic/values.hpp"

namespace sheath::verify::host_logic {

term values::symbol_for(const host::term *source, interval range) {
  if (const term known = symbols_.lookup(source); known.exists())
    return known;
  const term made = launch_.terms.symbol(
      {.name = source != nullptr ? host::to_string(source) : "a value from the host", .range = range, .typical = 3});
  if (source == nullptr)
    return made;
  if (source->kind == host::op::symbol && source->source != host::origin::opaque && source->operands.empty())
    exact_.insert(made);
  return symbols_[source] = made;
}

term_list values::symbols_for(const launch &facts, llvm::ArrayRef<const host::term *> sources) {
  term_list symbols;
  for (const auto [each, source] : llvm::zip_equal(facts.unknowns, sources))
    symbols.push_back(symbol_for(source, source == nullptr ? interval{each.lowest, each.highest}
                                         : source->type.bits >= 64
                                             ? interval::of_word(64, true)
                                             : interval::of_word(source->type.bits, source->type.is_signed)));
  return symbols;
}

term values::conjunction(llvm::ArrayRef<expression> truths, llvm::ArrayRef<term> symbols) {
  term_list conditions;
  for (const expression &each : truths)
    conditions.push_back(!equal(launch_.translate(each, symbols), 0));
  return conjoin(launch_.terms, conditions);
}

term values::condition(const host::term *test) {
  if (test == nullptr)
    return symbol_for(test, {0, 1}) >= 1;
  launch facts;
  host_numbers reader(facts, {}, [](const host::term &) { return false; });
  const expression form = reader.value(test);
  return conjunction(form, symbols_for(facts, reader.sources));
}

} // namespace sheath::verify::host_logic
