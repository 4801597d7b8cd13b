#include "host/comparison.hpp"

namespace sheath::host {

std::optional<comparison> as_comparison(const term *condition) {
  if (condition->kind == op::less)
    return comparison{condition->operands[0], condition->operands[1]};
  if (condition->kind != op::bit_xor || constant_of(condition->operands[1]) != 1 ||
      condition->operands[0]->kind != op::less)
    return std::nullopt;
  return comparison{condition->operands[0]->operands[1], condition->operands[0]->operands[0], false};
}

bool is_plainly(const term *side, const term &symbol) {
  return (side->kind == op::convert ? side->operands[0] : side) == &symbol;
}

bool mentions_symbol(const term *number, const term &symbol) {
  bool found = false;
  for_each_symbol(number, [&](const term &each) { found |= &each == &symbol; });
  return found;
}

} // namespace sheath::host
