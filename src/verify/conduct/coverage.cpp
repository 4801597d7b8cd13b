#include "verify/conduct/coverage.hpp"

#include "verify/term/digits.hpp"

namespace sheath::verify {
namespace {

constexpr std::size_t most_joint_areas = 12;

bool is_proved(examination &exam, term premise, term claim) {
  return claim->is_true() || exam.is_impossible(conjoin(exam.launch.terms, exam.launch.facts) && premise && !claim);
}

/// The start of an arbitrary one of the pieces of `unit` bytes that make up a range.
term any_piece(world &launch, host::byte_range bytes, wide unit) {
  const interval numbers{0, (std::min<wide>(bytes.end, power_of_two(48)) - bytes.begin - 1) / unit};
  return launch.terms.symbol({.name = "element", .range = numbers}) * unit + bytes.begin;
}

/// Whether some launch seems to make none of the writes, by a test of its arguments alone. That is an easy question,
/// where the search for an element that is left out may be a hard one.
bool depends_on_a_switch(examination &exam, llvm::ArrayRef<area> areas, term premise) {
  term_store &terms = exam.launch.terms;
  term_list switches;
  for (const area &each : areas) {
    term_list tests = conjuncts_of(each.guard);
    llvm::erase_if(tests, [](term test) { return !test->is_of_launch(); });
    switches.push_back(conjoin(terms, tests));
  }
  const term is_off = !disjoin(terms, switches);
  return !is_off->is_false() &&
         exam.launch.oracle.solve_linear(conjoin(terms, exam.launch.facts) && premise && is_off).is !=
             answer::impossible;
}

bool cover_all(examination &exam, llvm::ArrayRef<area> areas, const region &target) {
  wide unit = 0;
  for (const area &each : areas)
    unit = common_divisor(unit, each.bytes->is_constant() ? each.bytes->value : 1);
  const wide longest = std::min(target.bytes->range.high, power_of_two(48));
  if (unit == 0 || longest < 1 || areas.size() > most_joint_areas)
    return false;
  const term place = any_piece(exam.launch, {0, static_cast<std::int64_t>(longest)}, unit);
  if (depends_on_a_switch(exam, areas, place < target.bytes))
    return false;
  term_list ways;
  for (const area &each : areas)
    ways.push_back(covers(exam, each, place, exam.launch.terms.constant(unit), peers::launch));
  return is_proved(exam, place < target.bytes, disjoin(exam.launch.terms, ways));
}

} // namespace

void add_area(std::vector<area> &areas, area more) {
  for (auto old = areas.begin(); old != areas.end(); ++old) {
    if (old->counters != more.counters)
      continue;
    if (old->offset == more.offset && old->bytes == more.bytes) {
      more.guard = more.guard || old->guard;
    } else if (old->guard == more.guard &&
               (old->offset + old->bytes == more.offset || more.offset + more.bytes == old->offset)) {
      more.offset = old->offset + old->bytes == more.offset ? old->offset : more.offset;
      more.bytes = more.bytes + old->bytes;
    } else {
      continue;
    }
    areas.erase(old);
    return add_area(areas, std::move(more));
  }
  areas.push_back(std::move(more));
}

term covers(examination &exam, const area &made, term place, term bytes, peers who, std::size_t shared_loops) {
  world &launch = exam.launch;
  const llvm::ArrayRef<term> counters = llvm::ArrayRef(made.counters).drop_front(shared_loops);
  llvm::MapVector<term, term> extents;
  for (unsigned axis = 0; axis < 3 && who != peers::itself; ++axis) {
    extents[launch.first.local[axis]] = launch.items[axis];
    if (who == peers::launch)
      extents[launch.first.group[axis]] = launch.groups[axis];
  }
  extents.remove_if([](const auto &each) { return each.first->kind != op::symbol; });
  term_list unknowns(counters);
  llvm::append_range(unknowns, llvm::make_first_range(extents));

  const term offset = recombined(made.offset);
  const llvm::DenseMap<term, term> guesses = guess_digits(offset, place, unknowns);
  substitution chosen;
  term_list claims;
  for (const term each : unknowns) {
    const term guess = guesses.lookup_or(each, launch.terms.constant(0));
    chosen.set(each, guess);
    if (const term extent = extents.lookup(each); extent.exists())
      claims.append({guess >= 0, guess < extent, within(guess, each->range)});
  }
  if (who != peers::itself) // what another work-item has read may be anything
    chosen.set(launch.first.self, launch.terms.symbol(launch.terms.declaration_of(launch.first.self)));
  claims.push_back(exam.reaches(counters, chosen));
  const term start = recombined(chosen(offset));
  claims.append({chosen(made.guard), start <= place, place + bytes <= start + chosen(made.bytes)});
  return conjoin(launch.terms, claims);
}

host::byte_range bounds_of(examination &exam, const area &made, const region &target) {
  estimator &known = exam.known.at(made);
  const wide first = known.range(made.offset).low, end = known.range(made.offset + made.bytes).high;
  const bool reaches_end = end >= power_of_two(48) || (target.bytes.exists() && end >= target.bytes->range.high);
  return {static_cast<std::int64_t>(std::clamp<wide>(first, 0, power_of_two(48))),
          reaches_end ? host::unbounded : static_cast<std::int64_t>(std::max<wide>(end, 0))};
}

byte_ranges covered_bytes(examination &exam, llvm::ArrayRef<area> areas, const region &target) {
  const bool has_fixed_length = target.bytes.exists() && target.bytes->is_constant();
  byte_ranges covered;
  for (const area &each : areas) {
    const host::byte_range bounds = bounds_of(exam, each, target);
    const wide end = has_fixed_length ? std::min<wide>(bounds.end, target.bytes->value) : bounds.end;
    if (!each.bytes->is_constant() || end == host::unbounded || end <= bounds.begin ||
        (!has_fixed_length && !exam.launch.groups[0]->is_constant()))
      continue;
    const term place = any_piece(exam.launch, {bounds.begin, static_cast<std::int64_t>(end)}, each.bytes->value);
    if (is_proved(exam, exam.launch.terms.truth(true), covers(exam, each, place, each.bytes, peers::launch)))
      add_range(covered, bounds);
  }
  if (covered != byte_ranges{{}} && target.bytes.exists() && cover_all(exam, areas, target))
    return {{}};
  return covered;
}

} // namespace sheath::verify
