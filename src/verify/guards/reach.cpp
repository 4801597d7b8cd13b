#include "verify/guards/reach.hpp"

#include "verify/guards/doubt.hpp"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace sheath::verify {
namespace {

/// A table may well be shorter than a 16-bit index allows, but seldom shorter than a byte does.
constexpr wide widest_loaded_index = 256;

/// A bound this large in a small launch comes from the limits of a type.
constexpr wide absurd_bytes = power_of_two(31) - power_of_two(20);

/// So does one of this size, where only a value from memory ends a loop.
constexpr wide absurd_bytes_from_memory = power_of_two(25);

wide greatest(llvm::ArrayRef<term> bounds, const valuation &values) {
  wide largest = -unbounded;
  for (const term bound : bounds)
    largest = std::max(largest, evaluate(bound, values));
  return largest;
}

valuation valuation_of(const world &launch, llvm::ArrayRef<term> sizes, wide size, wide groups, wide items) {
  valuation values;
  for (const term each : sizes)
    values[each] = each->range.nearest(size);
  for (unsigned axis = 0; axis < 3; ++axis) {
    values[launch.groups[axis]] = groups;
    values[launch.items[axis]] = items;
  }
  return values;
}

/// Joins a quotient and its remainder again, as when an id was split into a row and a column to form an index.
term recombined(term value) {
  for (const auto &[part, coefficient] : polynomial(value).parts) {
    if (part->kind != op::modulo || !part->operands[1]->is_constant())
      continue;
    const term dividend = part->operands[0], divisor = part->operands[1];
    const term joined = value + (dividend - quotient(dividend, divisor) * divisor - part) * coefficient;
    const auto divisions = [](term sum) {
      return llvm::count_if(polynomial(sum).parts, [](const auto &each) {
        return each.first->kind == op::modulo || each.first->kind == op::quotient;
      });
    };
    if (divisions(joined) < divisions(value))
      return recombined(joined);
  }
  return value;
}

/// Where a test says that an id is a multiple of a step, as in a reduction of neighbours, writes it as one.
term with_multiples(term value, term guard) {
  for (const term test : conjuncts_of(guard)) {
    const term rest = test->kind == op::equals ? test->operands[0] : test;
    if (rest->kind != op::modulo || !rest->operands[1]->is_constant() || rest->operands[0]->kind != op::symbol)
      continue;
    const term id = rest->operands[0], step = rest->operands[1];
    const auto [factor, others] = factor_out(value, id);
    value = factor * (quotient(id, step) * step + test->value) + others;
  }
  return value;
}

/// What the tests of a quotient say of its dividend: `id / 4 < 8` gives `id < 32`.
term_list tests_of_dividends(term guard) {
  term_list found;
  for (const term test : conjuncts_of(guard)) {
    const term excess = excess_of(test);
    if (!excess.exists())
      continue;
    for (const auto &[part, coefficient] : polynomial(excess).parts) {
      if (part->kind != op::quotient || !part->operands[1]->is_constant() || coefficient <= 0 || part->is_of_launch())
        continue;
      const term dividend = part->operands[0], divisor = part->operands[1];
      if (divisor->value > 1 && divisor->value <= abi::max_group_size)
        found.push_back((excess - part * coefficient) * divisor + (dividend - divisor + 1) * coefficient <= 0);
    }
  }
  return found;
}

/// The choices and quotients in a sum that vary within a launch.
term_list coordinates_of(term value) {
  term_list found;
  for (const auto &[part, coefficient] : polynomial(value).parts)
    for (const term atom : factors_of(part))
      if ((atom->kind == op::choice || atom->kind == op::quotient) && !atom->is_of_launch() &&
          !llvm::is_contained(found, atom))
        found.push_back(atom);
  return found;
}

} // namespace

reach_finder::reach_finder(world &launch, const trace &run, const formula_list &formulas, llvm::ArrayRef<term> sizes)
    : launch_(launch), formulas_(formulas),
      preferences_{{{valuation_of(launch, sizes, 3, power_of_two(20), abi::max_group_size), widest_loaded_index, true},
                    {valuation_of(launch, sizes, power_of_two(24), 2, 2), widest_loaded_index, true}}},
      small_launch_(valuation_of(launch, sizes, 4, 4, 4)), known_(launch, run, tests_of_dividends) {}

bool reach_finder::is_always_inside(const access &made) {
  if (!made.target->bytes.exists())
    return false;
  const term claim = made.offset >= 0 && made.offset + made.bytes <= made.target->bytes;
  return claim->is_true() || known_.at(made).proves(claim);
}

llvm::SmallVector<term_list, 2> reach_finder::bounds_on(const access &made, term value) {
  const auto [entry, is_new] = bounds_.try_emplace({made.guard, made.facts, value});
  if (!is_new)
    return entry->second;
  for (const estimator::preference &preferred : preferences_) {
    const std::optional<term_list> bounds = known_.at(made).launch_bounds(value, preferred);
    if (!bounds)
      break; // the search is much the same whatever it prefers
    if (greatest(*bounds, small_launch_) < absurd_bytes && !llvm::is_contained(entry->second, *bounds) &&
        llvm::all_of(*bounds, [&](term bound) { return formulas_.can_write(bound); }))
      entry->second.push_back(*bounds);
  }
  return entry->second;
}

/// Puts a bound of its own in the place of each of `atoms`.
term reach_finder::bounded_apart(const access &made, term value, llvm::ArrayRef<term> atoms) {
  for (const term atom : atoms) {
    const auto [factor, rest] = factor_out(value, atom);
    const int sign = known_.at(made).is_at_least(factor, 0) ? 1 : known_.at(made).is_at_most(factor, 0) ? -1 : 0;
    if (sign == 0)
      continue;
    term least;
    for (const term_list &bounds : bounds_on(made, atom * sign)) {
      const term most = std::accumulate(bounds.begin(), bounds.end(), bounds.front(), maximum);
      least = least.exists() ? minimum(least, most) : most;
    }
    if (least.exists())
      value = factor * least * sign + rest;
  }
  return value;
}

/// Puts in the place of each counter of whole tiles the number of the last tile, as `k < n; k += tile` gives it.
term reach_finder::at_last_tiles(const access &made, term value) {
  for (const term test : conjuncts_of(made.guard)) {
    const term excess = excess_of(test);
    for (const term counter : excess.exists() ? made.counters : term_list()) {
      const auto [tile, limit] = factor_out(excess, counter);
      const auto [factor, rest] = factor_out(value, counter);
      if (tile->is_of_launch() && limit->is_of_launch() && tile->range.high > 1 && !rest->is_of_launch() &&
          known_.at(made).is_at_least(tile, 1) && known_.at(made).is_at_least(factor, 0))
        value = factor * quotient(-limit, tile) + rest;
    }
  }
  return value;
}

/// Neighbouring accesses differ by constants, and share one search. That search forgets that a quotient is a whole
/// number, and takes the product of the cases of all choices in steps, so such coordinates are bounded one by one.
std::optional<distance> reach_finder::distance_of(const access &made, term value) {
  value = with_multiples(recombined(value), made.guard);
  distance found{.margin = polynomial(value).constant};
  value = value - found.margin;
  const term_list coordinates = coordinates_of(value);
  const auto bound = [&, unit = std::max<wide>(polynomial(value).content(), 1)](term form) {
    for (term_list &bounds : bounds_on(made, form)) {
      for (term &each : bounds)
        each = quotient(each, unit) * unit;
      if (!llvm::is_contained(found.alternatives, bounds))
        found.alternatives.push_back(std::move(bounds));
    }
  };
  const term tiled = at_last_tiles(made, value);
  if (llvm::none_of(coordinates, [](term atom) { return atom->kind == op::choice; })) {
    bound(value);
    bound(tiled);
  }
  if (!coordinates.empty())
    bound(bounded_apart(made, tiled, coordinates));
  return found.alternatives.empty() ? std::nullopt : std::optional(std::move(found));
}

/// What the access's guard asks of the launch alone, such as that an optional pointer is not null.
term reach_finder::condition_of(const access &made) {
  term_list tests = conjuncts_of(made.guard);
  llvm::erase_if(tests, [&](term test) { return !formulas_.can_write(test); });
  return conjoin(launch_.terms, tests);
}

std::optional<reach> reach_finder::reach_of(const access &made) {
  reach found{.condition = condition_of(made)};
  if (!known_.at(made).is_at_least(made.offset, 0)) {
    std::optional<distance> before = distance_of(made, -made.offset);
    // Few pointers have room before them, so a bound that asks for some is more likely to be a poor one.
    const auto is_harmless = [&](const term_list &bounds) {
      return greatest(bounds, small_launch_) + before->margin <= 0;
    };
    if (!before || llvm::none_of(before->alternatives, is_harmless))
      return std::nullopt;
    found.before = std::move(*before);
  }
  std::optional<distance> after = distance_of(made, made.offset + made.bytes);
  if (!after)
    return std::nullopt;
  const auto is_modest = [&](const term_list &bounds) {
    return greatest(bounds, small_launch_) < absurd_bytes_from_memory;
  };
  if (llvm::none_of(after->alternatives, is_modest) && doubt_about(made) == doubt::memory)
    return std::nullopt;
  const auto may_fit = [&](const term_list &bounds) {
    return llvm::none_of(bounds, [&](term bound) { return (bound + after->margin <= made.target->bytes)->is_false(); });
  };
  if (made.target->bytes.exists() && llvm::none_of(after->alternatives, may_fit))
    return std::nullopt;
  found.after = std::move(*after);
  return found;
}

} // namespace sheath::verify
