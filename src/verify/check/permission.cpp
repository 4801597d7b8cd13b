#include "verify/check/permission.hpp"

#include "verify/check/rows.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr interval narrow_values{-65536, 65536};
constexpr std::size_t large_question = 200;

term share_byte(term mine, term my_bytes, term theirs, term their_bytes, pairing &pair) {
  const term distance = mine - pair.theirs(theirs);
  return distance < pair.theirs(their_bytes) && -distance < my_bytes;
}

/// Puts a plain unknown for each narrow value that comes from data, so that accesses which differ only in how they
/// compute those raise one question.
term roughened(world &launch, term offset) {
  unsigned count = 0;
  for (const auto &[part, coefficient] : polynomial(offset).parts) {
    if (!part->is_opaque || part->varies != variation::item || !narrow_values.contains(part->range))
      continue;
    const unsigned function = launch.function_named({.name = "?", .range = part->range}, ++count);
    offset = offset + (launch.terms.apply(function, {launch.first.self}) - part) * coefficient;
  }
  return offset;
}

/// Drops the conditions on the launch alone that share no symbol with the rest.
void drop_unrelated(term_list &tests, llvm::ArrayRef<term> subjects) {
  term_list unrelated;
  subterms related;
  for (const term subject : subjects)
    related.add(subject);
  llvm::erase_if(tests, [&](term test) {
    if (test->varies == variation::none)
      unrelated.push_back(test);
    else
      related.add(test);
    return test->varies == variation::none;
  });
  const auto is_shared = [&](term part) {
    return (part->kind == op::symbol || part->kind == op::apply) && related.contains(part);
  };
  for (std::size_t before = 0; std::exchange(before, unrelated.size()) != unrelated.size();)
    llvm::erase_if(unrelated, [&](term test) {
      if (llvm::none_of(subterms(test), is_shared))
        return false;
      related.add(test);
      tests.push_back(test);
      return true;
    });
}

void find_premises(world &launch, const trace &run, permission &of) {
  if (of.premise.exists())
    return;
  const access &source = *of.source;
  term_list subjects{source.offset, source.bytes};
  subjects.append(source.phase.begin(), source.phase.end());
  of.premise = premise_of(launch, run, source, subjects);
  of.rough_offset = roughened(launch, source.offset);
  const auto is_from_data = [](term part) { return part->is_opaque; };
  const bool keeps_data = llvm::any_of(llvm::drop_begin(subjects), is_from_data) ||
                          (of.rough_offset == source.offset && source.offset->is_opaque);
  std::vector<fact> major;
  llvm::copy_if(llvm::ArrayRef(run.facts).take_front(source.facts), std::back_inserter(major),
                [](const fact &each) { return !each.is_minor; });
  term_list mentioned = subjects;
  mentioned.push_back(source.guard);
  term_list tests = conjuncts_of(source.guard && context_of(launch, major, mentioned));
  if (!keeps_data)
    llvm::erase_if(tests, is_from_data);
  drop_unrelated(tests, subjects);
  of.rough_premise = conjoin(launch.terms, tests);
}

/// What an overlap implies for each coordinate, if the offsets have several; otherwise null.
term overlap_by_coordinates(const world &launch, const trace &run, permission &a, permission &b, pairing &pair) {
  const auto is_product = [](term part) { return part->kind == op::product; };
  if (a.source->target != b.source->target ||
      llvm::none_of(llvm::make_first_range(polynomial(a.source->offset).parts), is_product))
    return {};
  const auto stretch_of = [&](permission &of) {
    const access &source = *of.source;
    if (of.known == nullptr)
      of.known = std::make_unique<estimator>(known_at(launch, run, source));
    return stretch{source.offset, source.bytes, of.known.get()};
  };
  term_list overlaps;
  for (const auto &[mine, theirs] : coordinates_of(stretch_of(a), stretch_of(b)))
    overlaps.push_back(share_byte(mine.start, mine.length, theirs.start, theirs.length, pair));
  return overlaps.size() > 1 ? conjoin(*a.source->offset->store, overlaps) : term();
}

} // namespace

std::vector<permission> permissions_of(const trace &run) {
  std::vector<permission> found;
  llvm::DenseSet<std::tuple<const region *, term, term, term, term, term, term, term, int, const llvm::Instruction *>>
      seen;
  for (const auto &[index, each] : llvm::enumerate(run.accesses)) {
    if (each.target->space == memory::own || each.target->space == memory::constant)
      continue;
    // In an uneven loop, an access's place in the code tells which phases it may share.
    const llvm::Instruction *place = run.uneven_loops.empty() ? nullptr : each.at;
    const int kind = static_cast<int>(each.kind) * 8 + static_cast<int>(each.scope);
    if (seen.insert({each.target, each.guard, each.offset, each.bytes, each.phase[0], each.phase[1], each.phase[2],
                     each.stored, kind, place})
            .second ||
        !run.copies.empty())
      found.push_back({&each, index, {each.offset->range.low, (each.offset + each.bytes)->range.high - 1}});
  }
  return found;
}

bool may_overlap(const permission &a, const permission &b) {
  const region *first = a.source->target, *second = b.source->target;
  if (first != second)
    return first->space == memory::anywhere || second->space == memory::anywhere;
  return !intersection(a.bytes, b.bytes).is_empty();
}

term overlap(const access &a, const access &b, pairing &pair) {
  return a.target != b.target ? a.offset->store->truth(true) : share_byte(a.offset, a.bytes, b.offset, b.bytes, pair);
}

term open_question(world &launch, const trace &run, permission &a, permission &b, pairing &pair, term is_unordered) {
  const term clash = is_unordered->is_false() ? is_unordered : is_unordered && overlap(*a.source, *b.source, pair);
  if (clash->is_false())
    return {};
  find_premises(launch, run, a);
  find_premises(launch, run, b);
  const auto question = [&](term core, term mine, term theirs) {
    return conjoin(launch.terms, {core, pair.is_pair, pair.mine(mine), pair.theirs(theirs)});
  };
  const term whole = question(clash, a.premise, b.premise);
  const term rough_clash =
      a.source->target != b.source->target
          ? clash
          : is_unordered && share_byte(a.rough_offset, a.source->bytes, b.rough_offset, b.source->bytes, pair);
  const term rough = question(rough_clash, a.rough_premise, b.rough_premise);
  // In a long kernel the phases and the facts can swamp a question that the guards alone settle.
  const term known = conjoin(launch.terms, launch.facts);
  if (subterms(rough).size() > large_question) {
    const auto guard_of = [&](const permission &of) {
      term_list tests = conjuncts_of(of.source->guard && known);
      llvm::erase_if(tests, [](term test) { return test->is_opaque; });
      return conjoin(launch.terms, tests);
    };
    const term slim = question(overlap(*a.source, *b.source, pair), guard_of(a), guard_of(b));
    if (launch.oracle.solve_linear(slim).is == answer::impossible)
      return {};
  }
  // Accesses that differ only in their guards often need none, and then one answer serves for all.
  if (const term bare = question(rough_clash, known, known);
      !pair.asked.insert(bare).second && launch.oracle.refutes(bare))
    return {};
  if (const term apart = overlap_by_coordinates(launch, run, a, b, pair); apart.exists())
    for (const term each :
         {question(is_unordered && apart, known, known), question(is_unordered && apart, a.premise, b.premise)})
      if (launch.oracle.solve_linear(each).is == answer::impossible)
        return {};
  if (rough != whole && launch.oracle.refutes(rough))
    return {};
  return launch.oracle.refutes(whole) ? term() : whole;
}

} // namespace sheath::verify
