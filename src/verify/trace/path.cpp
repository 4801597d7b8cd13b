#include "verify/trace/path.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

/// Whether `bound <= limit` leaves room for real use: each product of sizes in it may still reach a few thousand.
bool is_generous(term bound, wide limit) {
  // A limit on a negative number's unsigned word would rule that number out, and not say so.
  const auto wraps_negative = [](term part) {
    return part->kind == op::modulo && part->operands[0]->range.low < 0 &&
           part->operands[1]->range.low >= power_of_two(32);
  };
  if (llvm::any_of(subterms(bound), wraps_negative))
    return false;
  const polynomial whole(bound);
  wide weight = 0;
  for (const auto &part : whole.parts)
    weight += magnitude(part.second);
  return weight <= limit / 4096 && whole.constant <= limit / 2 && evaluate(bound) <= limit / 2 &&
         bound->range.low <= limit;
}

} // namespace

term_list known_under(const world &launch, llvm::ArrayRef<fact> facts, term guard) {
  term_list known(launch.facts.begin(), launch.facts.end());
  for (const fact &each : facts)
    if (!each.is_minor && plainly_implies(guard, each.condition))
      known.push_back(each.claim);
  known.push_back(guard);
  return known;
}

term_list known_at(const world &launch, const trace &run, const moment &when) {
  return known_under(launch, llvm::ArrayRef(run.facts).take_front(when.facts), when.guard);
}

term context_of(world &launch, llvm::ArrayRef<fact> facts, llvm::ArrayRef<term> subjects) {
  subterms mentioned;
  for (const term subject : subjects)
    mentioned.add(subject);
  term_list context(launch.facts.begin(), launch.facts.end());
  // A fact mentions only what came before it, so one pass from the last finds all that are needed.
  for (const fact &each : llvm::reverse(facts)) {
    if (each.owner.exists() && !mentioned.contains(each.owner))
      continue;
    context.push_back(implies(each.condition, each.claim));
    mentioned.add(context.back());
  }
  return conjoin(launch.terms, context);
}

estimator &path::known() {
  const std::tuple wanted(guard, facts.size(), launch.facts.size());
  if (!known_ || known_for_ != wanted) {
    known_.emplace(known_under(launch, facts, guard));
    known_for_ = wanted;
    numbers_.clear();
  }
  return *known_;
}

void path::establish(term claim, term owner) {
  if (!claim->is_true())
    facts.push_back({guard, claim, owner});
}

void path::keep_facts(std::size_t count) {
  facts.resize(count);
  known_.reset();
}

bool path::stays_below(term value, wide limit, term_list &needed) {
  if (known().is_at_most(value, limit))
    return true;
  if (!launch.may_limit_sizes || limit < power_of_two(30))
    return false;
  const std::optional<term_list> bounds = known().launch_bounds(value);
  if (!bounds)
    return false;
  for (const term bound : *bounds) {
    if (estimator(launch.facts).is_at_most(bound, limit))
      continue;
    if (!is_generous(bound, limit))
      return false;
    needed.push_back(bound <= limit);
  }
  return true;
}

bool path::fits(term value, interval range) {
  term_list needed;
  if (!stays_below(-value, -range.low, needed) || !stays_below(value, range.high, needed))
    return false;
  for (const term limit : needed)
    launch.assume_size(limit);
  return true;
}

term path::number(term word, unsigned bits, bool is_signed) {
  const interval range = interval::of_word(bits, is_signed);
  if (range.contains(word->range))
    return word;
  if (bits == 1)
    return is_signed ? -modulo(word, 2) : modulo(word, 2);
  const term simplest = congruent(word, power_of_two(bits));
  if (range.contains(simplest->range) || simplest->is_constant())
    return wrapped(simplest, range);
  known();
  const std::pair<term, int> key(word, is_signed ? -static_cast<int>(bits) : bits);
  if (const term cached = numbers_.lookup(key); cached.exists())
    return cached;
  term result = simplest;
  if (!fits(simplest, range))
    result = word != simplest && fits(word, range) ? word : wrapped(simplest, range);
  return numbers_[key] = result;
}

term path::arbitrary(interval range, std::string name) {
  term_list arguments{launch.first.self};
  arguments.append(counters);
  arguments.append(variables);
  return launch.terms.apply(launch.terms.declare({.name = std::move(name), .range = range, .is_opaque = true}),
                            arguments);
}

term path::pure(llvm::StringRef name, llvm::ArrayRef<term> arguments, interval range) {
  const std::string spelling =
      name.str() + (arguments.size() == 1 ? "({})" : "(" + std::string(arguments.size(), '.') + ")");
  return launch.terms.apply(launch.function_named({.name = spelling, .range = range, .is_opaque = true}), arguments);
}

} // namespace sheath::verify
