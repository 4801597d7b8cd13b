#include "guards/formulas.hpp"

#include "guards/bounds.hpp"

#include <algorithm>
#include <cstring>

namespace sheath::runtime::guards {
namespace {

using abi::formula_op;
using abi::too_large;

template <class Signed>
std::int64_t read(const char *field, bool is_signed) {
  std::make_unsigned_t<Signed> bits;
  std::memcpy(&bits, field, sizeof bits);
  if (is_signed)
    return static_cast<Signed>(bits);
  return static_cast<std::int64_t>(bits) >= 0 ? static_cast<std::int64_t>(bits) : too_large;
}

std::int64_t argument(const abi::formula &step, const void *closure) {
  const char *field = static_cast<const char *>(closure) + step.left;
  const bool is_signed = step.op == formula_op::signed_argument;
  switch (step.right) {
  case 1:
    return read<std::int8_t>(field, is_signed);
  case 2:
    return read<std::int16_t>(field, is_signed);
  case 4:
    return read<std::int32_t>(field, is_signed);
  default:
    return read<std::int64_t>(field, is_signed);
  }
}

/// Where an operand is not known, only an access that is never made, or a second bound, still gives a result.
std::int64_t with_unknown(formula_op op, std::int64_t a, std::int64_t b) {
  if (op == formula_op::least)
    return a == too_large ? b : a;
  return op == formula_op::multiply && (a == 0 || b == 0) ? 0 : too_large;
}

std::int64_t combine(const abi::formula &step, std::int64_t a, std::int64_t b) {
  if (a == too_large || b == too_large || step.value == too_large)
    return with_unknown(step.op, a, b);
  const std::int64_t divisor = std::max<std::int64_t>(b, 1);
  std::int64_t result = 0;
  switch (step.op) {
  case formula_op::add:
    return __builtin_mul_overflow(b, step.value, &result) || __builtin_add_overflow(a, result, &result) ? too_large
                                                                                                        : result;
  case formula_op::multiply:
    return __builtin_mul_overflow(a, b, &result) ? too_large : result;
  case formula_op::quotient:
    return a / divisor - (a % divisor < 0 ? 1 : 0);
  case formula_op::modulo:
    return a % divisor + (a % divisor < 0 ? divisor : 0);
  case formula_op::bit_and:
    return a & b;
  case formula_op::at_most:
    return a <= step.value ? 1 : 0;
  case formula_op::equals:
    return a == step.value ? 1 : 0;
  case formula_op::least:
    return std::min(a, b);
  default:
    return std::max(a, b);
  }
}

} // namespace

void evaluate(std::span<const abi::formula> formulas, const void *closure, const abi::geometry &shape,
              std::int64_t *values) {
  std::int64_t *next = values;
  for (const abi::formula &step : formulas) {
    if (step.op >= formula_op::add)
      *next++ = combine(step, values[step.left], values[step.right]);
    else if (step.op == formula_op::constant)
      *next++ = step.value;
    else if (step.op >= formula_op::groups)
      *next++ = (step.op == formula_op::groups ? shape.groups : shape.items)[step.left];
    else if (step.op == formula_op::room)
      *next++ = room_after(argument(step, closure));
    else
      *next++ = argument(step, closure);
  }
}

} // namespace sheath::runtime::guards
