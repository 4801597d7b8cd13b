#include "verify/check/rows.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_widths = 6;
constexpr std::size_t most_coordinates = 12;

struct place {
  stretch row, column;
};

/// What the atoms that vary are multiplied by, where that is fixed by the launch but is no constant. The simplest first.
term_list widths_in(term start) {
  term_list widths;
  for (const auto &[part, coefficient] : polynomial(start).parts)
    for (const term atom : part->kind == op::product ? part->operands : term_list())
      if (const term factor = atom->varies != variation::none ? factor_out(start, atom).factor : term();
          factor.exists() && factor->varies == variation::none) {
        const term width = polynomial(factor).parts.back().second < 0 ? -factor : factor;
        const auto is_small = [](wide each) { return magnitude(each) < power_of_two(24); };
        if (llvm::all_of(width->coefficients, is_small) && is_small(polynomial(width).constant) &&
            !llvm::is_contained(widths, width))
          widths.push_back(width);
      }
  const auto degree = [](term width) { return factors_of(polynomial(width).parts.back().first).size(); };
  llvm::stable_sort(widths, [&](term one, term other) { return degree(one) < degree(other); });
  widths.truncate(std::min(widths.size(), most_widths));
  return widths;
}

/// The parts of `value` that are multiples of `coefficient * part`, divided by that.
term multiples_in(term value, term part, wide coefficient) {
  for (const term atom : factors_of(part))
    value = factor_out(value, atom).factor;
  polynomial found(value);
  llvm::erase_if(found.parts, [&](const auto &each) { return each.second % coefficient != 0; });
  for (auto &each : found.parts)
    each.second /= coefficient;
  found.constant /= coefficient;
  return found.build(*value->store);
}

/// The row is a guess. What makes it right is the proof that the rest lies in it.
std::optional<place> place_of(const stretch &whole, term width) {
  for (const auto &[part, coefficient] : polynomial(width).parts) {
    const term guess = multiples_in(whole.start, part, coefficient);
    for (const term row : {guess, guess - 1}) { // the second for a column that is counted from the end
      const term column = whole.start - row * width;
      if (whole.known->is_at_least(column, 0) && whole.known->is_at_most(column + whole.length - width, 0))
        return place{{row, row->store->constant(1), whole.known}, {column, whole.length, whole.known}};
    }
  }
  return std::nullopt;
}

} // namespace

llvm::SmallVector<std::pair<stretch, stretch>, 6> coordinates_of(const stretch &a, const stretch &b) {
  llvm::SmallVector<std::pair<stretch, stretch>, 6> found{{a, b}};
  const auto split = [&](std::size_t index) {
    const auto [first, second] = found[index];
    for (const term width : widths_in(first.start)) {
      const std::optional<place> one = place_of(first, width);
      if (const std::optional<place> other = one ? place_of(second, width) : std::nullopt) {
        found[index] = {one->row, other->row};
        found.emplace_back(one->column, other->column);
        return true;
      }
    }
    return false;
  };
  for (std::size_t next = 0; next < found.size() && found.size() < most_coordinates;)
    next += split(next) ? 0 : 1;
  return found;
}

} // namespace sheath::verify
