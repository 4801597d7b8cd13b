#include "verify/host_numbers.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace sheath::verify {
namespace {

using host::op;
using kind = expression::kind;
__extension__ using wide = __int128;

/// Bounds saturate here, beyond every type.
constexpr wide huge = wide{1} << 100;

expression constant(wide number) {
  if (number > INT64_MAX)
    return {kind::wrap_unsigned, 64, {constant(static_cast<std::int64_t>(number))}};
  return {kind::constant, static_cast<std::int64_t>(number)};
}

expression apply(kind what, std::vector<expression> operands) { return {what, 0, std::move(operands)}; }

std::pair<wide, wide> range_of(host::number_type type) {
  const wide count = wide{1} << std::min(type.bits, 64U);
  return type.is_signed ? std::pair(-count / 2, count / 2 - 1) : std::pair(wide{0}, count - 1);
}

wide value_of(const host::term &number) {
  return number.type.is_signed ? wide{number.value} : wide{static_cast<std::uint64_t>(number.value)};
}

wide product(wide a, wide b) {
  wide result = 0;
  return __builtin_mul_overflow(a, b, &result) ? ((a < 0) == (b < 0) ? huge : -huge) : std::clamp(result, -huge, huge);
}

/// Whether the low bits of the result depend only on the low bits of the operands.
bool is_modular(const host::term &number) {
  return number.kind == op::add || number.kind == op::subtract || number.kind == op::multiply ||
         (number.kind == op::shift_left && host::constant_of(number.operands[1]) >= 0 &&
          number.operands[1]->value < 63) ||
         (number.kind == op::convert && number.type.bits > 1);
}

} // namespace

host_numbers::host_numbers(launch &facts, llvm::ArrayRef<const host::term *> conditions,
                           std::function<bool(const host::term &)> is_exact)
    : facts_(facts), is_exact_(std::move(is_exact)) {
  for (const host::term *each : conditions)
    narrow(each, true);
}

/// Takes bounds on numbers from their comparisons with constants.
void host_numbers::narrow(const host::term *condition, bool holds) {
  if (condition->kind == op::bit_xor && host::constant_of(condition->operands[1]) == 1)
    return narrow(condition->operands[0], !holds);
  if (condition->kind == (holds ? op::bit_and : op::bit_or))
    for (const host::term *each : condition->operands)
      narrow(each, holds);
  if (condition->kind != op::less)
    return;
  const bool limit_is_right = host::constant_of(condition->operands[1]).has_value();
  const host::term *limit = condition->operands[limit_is_right ? 1 : 0],
                   *other = condition->operands[limit_is_right ? 0 : 1];
  if (!host::constant_of(limit) || other->type.is_float)
    return;
  auto &[lowest, highest] = ranges_.try_emplace(other, range_of(other->type)).first->second;
  if (limit_is_right == holds)
    highest = std::max(lowest, std::min(highest, value_of(*limit) - (holds ? 1 : 0)));
  else
    lowest = std::min(highest, std::max(lowest, value_of(*limit) + (holds ? 1 : 0)));
}

host_numbers::bounded host_numbers::fresh(const host::term &number, bool is_exact) {
  const auto whole = range_of(number.type);
  const auto [lowest, highest] = ranges_.lookup_or(&number, whole);
  const expression form{kind::unknown, static_cast<std::int64_t>(facts_.unknowns.size())};
  sources.push_back(&number);
  const bool is_free = number.type.bits >= 32 && highest >= whole.second - 1;
  if (highest <= INT64_MAX) {
    facts_.unknowns.push_back(
        {host::to_string(&number), static_cast<std::int64_t>(lowest), static_cast<std::int64_t>(highest), !is_exact});
    return {form, lowest, highest, is_free};
  }
  facts_.unknowns.push_back({.name = host::to_string(&number), .is_approximate = !is_exact});
  return {form, INT64_MIN, INT64_MAX, is_free};
}

host_numbers::bounded host_numbers::wrapped(bounded given, host::number_type type, const host::term &number,
                                            bool is_size) {
  const auto [lowest, highest] = range_of(type);
  if (lowest <= given.lowest && given.highest <= highest)
    return given;
  if (!is_size || !given.is_free || type.bits < 32)
    return {{type.is_signed ? kind::wrap_signed : kind::wrap_unsigned, type.bits, {given.form}},
            lowest,
            highest,
            given.is_free};
  const wide top = std::min(highest, wide{INT64_MAX});
  if (given.lowest < lowest)
    facts_.constraints.push_back(apply(kind::less_equal, {constant(lowest), given.form}));
  if (given.highest > top)
    facts_.constraints.push_back(apply(kind::less_equal, {given.form, constant(top)}));
  if (const std::string text = host::to_string(&number) + " does not overflow on the host";
      !llvm::is_contained(facts_.assumes, text))
    facts_.assumes.push_back(text);
  return {given.form, std::max(given.lowest, lowest), std::min(given.highest, top), true};
}

/// A number that has the low bits of `number`.
host_numbers::bounded host_numbers::before_wrapping(const host::term *number, bool is_size) {
  if (const auto known = host::constant_of(number)) {
    const std::int64_t nearest_zero = llvm::SignExtend64(*known, number->type.bits);
    return {constant(nearest_zero), nearest_zero, nearest_zero};
  }
  if (!is_modular(*number) || translated_.contains(number))
    return translate(number, is_size);
  const host::term *first = number->operands[0];
  if (number->kind == op::convert)
    return first->type.bits >= number->type.bits ? before_wrapping(first, is_size) : translate(first, is_size);
  const bounded a = before_wrapping(first, is_size);
  const wide factor = number->kind == op::shift_left ? wide{1} << number->operands[1]->value : 0;
  const bounded b =
      factor != 0 ? bounded{constant(factor), factor, factor} : before_wrapping(number->operands[1], is_size);
  const bool is_free = a.is_free || b.is_free;
  if (number->kind == op::add)
    return {apply(kind::add, {a.form, b.form}), a.lowest + b.lowest, a.highest + b.highest, is_free};
  if (number->kind == op::subtract)
    return {apply(kind::subtract, {a.form, b.form}), a.lowest - b.highest, a.highest - b.lowest, is_free};
  const auto [lowest, highest] = std::minmax({product(a.lowest, b.lowest), product(a.lowest, b.highest),
                                              product(a.highest, b.lowest), product(a.highest, b.highest)});
  return {apply(kind::multiply, {a.form, b.form}), lowest, highest, is_free};
}

/// Comparisons and operations on bits.
host_numbers::bounded host_numbers::logical(const host::term &number) {
  const bounded a = translate(number.operands[0], false), b = translate(number.operands[1], false);
  if (number.kind == op::less || number.kind == op::equal)
    return {apply(number.kind == op::less ? kind::less : kind::equal, {a.form, b.form}), 0, 1};
  if (number.type == host::truth_type && number.kind == op::bit_xor)
    return {apply(kind::negation, {b.lowest == 1 ? a.form : apply(kind::equal, {a.form, b.form})}), 0, 1};
  if (number.type == host::truth_type && (number.kind == op::bit_and || number.kind == op::bit_or))
    return {apply(number.kind == op::bit_and ? kind::both : kind::either, {a.form, b.form}), 0, 1};

  const auto mask = host::constant_of(number.operands[1]);
  const auto low_bits = [&](unsigned count) { return expression{kind::wrap_unsigned, count, {a.form}}; };
  if (number.kind == op::bit_and && mask > 0 && llvm::isMask_64(*mask))
    return {low_bits(std::popcount(static_cast<std::uint64_t>(*mask))), 0, *mask};
  const std::uint64_t cleared = mask ? ~llvm::SignExtend64(*mask, number.type.bits) : 0;
  if (number.kind == op::bit_and && llvm::isMask_64(cleared) && cleared < (1ULL << 62))
    return {apply(kind::subtract, {a.form, low_bits(std::popcount(cleared))}),
            std::min(a.lowest, a.lowest & ~wide{cleared}), a.highest, a.is_free};
  return wrapped(fresh(number, false), number.type, number, false);
}

host_numbers::bounded host_numbers::translate(const host::term *number, bool is_size) {
  if (host::constant_of(number))
    return {constant(value_of(*number)), value_of(*number), value_of(*number)};
  if (const auto real = host::real_of(number))
    return {constant(number->type.bits == 32 ? std::bit_cast<std::int32_t>(static_cast<float>(*real)) : number->value)};
  if (const auto known = translated_.find(number); known != translated_.end())
    return known->second;

  bounded result;
  const auto shift = number->kind == op::shift_right ? host::constant_of(number->operands[1]) : std::nullopt;
  if (number->kind == op::symbol) {
    result = wrapped(fresh(*number, is_exact_(*number)), number->type, *number, is_size);
  } else if (is_modular(*number)) {
    result = wrapped(before_wrapping(number, is_size), number->type, *number, is_size);
  } else if (number->kind == op::select) { // an arm that is not taken may overflow
    const bounded a = translate(number->operands[1], false), b = translate(number->operands[2], false);
    result = {apply(kind::select, {translate(number->operands[0], false).form, a.form, b.form}),
              std::min(a.lowest, b.lowest), std::max(a.highest, b.highest), a.is_free || b.is_free};
  } else if (shift >= 0 && shift < 63) {
    const bounded a = translate(number->operands[0], is_size);
    const expression rounded =
        a.lowest >= 0 || shift == 0 ? a.form : apply(kind::subtract, {a.form, {kind::wrap_unsigned, *shift, {a.form}}});
    result = {apply(kind::divide, {rounded, constant(wide{1} << *shift)}), a.lowest >> *shift, a.highest >> *shift,
              a.is_free};
  } else if (number->kind == op::divide || number->kind == op::remainder) {
    const bounded a = translate(number->operands[0], is_size), b = translate(number->operands[1], is_size);
    const wide most = std::max(-a.lowest, a.highest) / (number->kind == op::divide && b.lowest > 0 ? b.lowest : 1);
    const wide highest = std::min(most, range_of(number->type).second);
    result = {apply(number->kind == op::divide ? kind::divide : kind::remainder, {a.form, b.form}),
              a.lowest >= 0 && b.lowest >= 0 ? 0 : -most, highest, a.is_free};
  } else {
    result = logical(*number);
  }
  if (const auto tested = ranges_.find(number); tested != ranges_.end() && number->kind != op::symbol) {
    const auto [lowest, highest] = tested->second;
    result.lowest = std::clamp(lowest, result.lowest, result.highest);
    result.highest = std::clamp(highest, result.lowest, result.highest);
    if (names_tested_numbers && !is_modular(*number) && highest < INT32_MAX) {
      const expression form = std::exchange(result, fresh(*number, true)).form;
      facts_.constraints.push_back(apply(kind::equal, {result.form, form}));
    }
  }
  return translated_[number] = result;
}

expression host_numbers::value(const host::term *number) {
  if (number != nullptr)
    return translate(number, false).form;
  sources.push_back(nullptr);
  facts_.unknowns.push_back({.name = "a value from the host", .is_approximate = true});
  return {kind::unknown, static_cast<std::int64_t>(facts_.unknowns.size()) - 1};
}

expression host_numbers::size(const host::term *number) { return translate(number, assumes_sizes).form; }

} // namespace sheath::verify
