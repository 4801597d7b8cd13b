#include "rewrite/model/values.hpp"

#include <cmath>

namespace sheath::rewrite::model {
namespace {

/// Of an array whose shape is not known, this many axes are told apart.
constexpr std::size_t open_axes = 4;

const llvm::StringSet<> constructors{"zeros", "ones", "false", "true", "nan", "NaN", "inf", "Inf"};

/// Their result has the shape of their one argument.
const llvm::StringSet<> shape_keepers{"double", "single", "logical", "int8", "int16", "int32", "uint8",
                                      "uint16", "uint32", "abs",     "sqrt", "floor", "ceil",  "round"};

value integer(std::optional<polynomial> number) {
  return {.number = number && !number->is_lost() ? std::move(number) : std::nullopt};
}

std::optional<polynomial> exact(const value &operand) { return operand.is_double ? operand.number : std::nullopt; }

std::optional<std::int64_t> exact_constant(const value &operand) {
  return exact(operand) ? operand.number->constant() : std::nullopt;
}

value from_real(double real) {
  return std::abs(real) <= INT32_MAX && real == std::trunc(real) ? integer(static_cast<std::int64_t>(real)) : value{};
}

} // namespace

bool is_constructor(llvm::StringRef builtin) { return constructors.contains(builtin); }

std::optional<polynomial> shape::extent(std::size_t axis, std::size_t count) const {
  if (is_open && count > axes.size())
    return std::nullopt;
  polynomial length = 1;
  for (std::size_t each = axis; each < axes.size() && (each == axis || axis + 1 == count); ++each)
    length = length * axes[each];
  return length.is_lost() ? std::nullopt : std::optional(length);
}

symbol evaluator::new_symbol(std::optional<std::int64_t> least) {
  if (least)
    known_.least[symbols_] = *least;
  return symbols_++;
}

value evaluator::named(value partly) {
  if (!partly.size) {
    partly.size = {.is_open = true};
    for (std::size_t axis = 0; axis < open_axes; ++axis)
      partly.size->axes.push_back(polynomial::of(new_symbol(0)));
  }
  // Nothing can be proved of this symbol unless it is a constructor's size, and then it is an integer.
  if (!partly.number && !partly.range && !partly.elements) {
    partly.number = polynomial::of(new_symbol(std::nullopt));
    partly.is_double = false;
  }
  return partly;
}

value evaluator::evaluate(const expression &code, const variables &now, const std::optional<polynomial> &end) {
  switch (code.kind) {
  case form::number: {
    double real = 0;
    return code.text.find_first_not_of("0123456789.eE+-") == llvm::StringRef::npos && !code.text.getAsDouble(real)
               ? from_real(real)
               : value{};
  }
  case form::name:
    if (const auto found = now.find(code.text); found != now.end())
      return found->second;
    return code.text == "end" ? integer(end) : value{};
  case form::unary: {
    const auto operand = code.text == "-" || code.text == "+" ? exact(evaluate(code.parts[0], now, end)) : std::nullopt;
    return operand ? integer(*operand * (code.text == "-" ? -1 : 1)) : value{};
  }
  case form::binary:
    return evaluate_binary(code, now, end);
  case form::range:
    return evaluate_range(code, now, end);
  case form::index:
    return evaluate_call(code, now, end);
  case form::matrix:
    return {.elements = code.parts.size() == 1 ? evaluate_row(code.parts[0].parts, now) : std::nullopt};
  default:
    return {};
  }
}

value evaluator::evaluate_binary(const expression &code, const variables &now, const std::optional<polynomial> &end) {
  const value left = evaluate(code.parts[0], now, end), right = evaluate(code.parts[1], now, end);
  const auto a = exact(left), b = exact(right);
  const llvm::StringRef sign = code.text.ltrim('.');
  if (!a || !b)
    return {};
  if (sign == "+" || sign == "-" || sign == "*")
    return integer(sign == "+" ? *a + *b : sign == "-" ? *a - *b : *a * *b);
  const auto x = a->constant(), y = b->constant();
  if (!x || !y || (sign != "/" && sign != "^"))
    return {};
  const auto first = static_cast<double>(*x), second = static_cast<double>(*y);
  return from_real(sign == "/" ? first / second : std::pow(first, second));
}

value evaluator::evaluate_range(const expression &code, const variables &now, const std::optional<polynomial> &end) {
  const value first = evaluate(code.parts[0], now, end), last = evaluate(code.parts[1], now, end);
  const auto step = code.parts.size() == 3 ? exact_constant(evaluate(code.parts[2], now, end)) : 1;
  if (!first.number || !last.number || !step || *step == 0)
    return {};
  polynomial count = (*last.number - *first.number) * *step + 1;
  if (std::abs(*step) != 1) {
    const auto distance = (*last.number - *first.number).constant();
    if (!distance)
      return {};
    count = llvm::divideFloorSigned(*distance, *step) + 1;
  }
  return {.is_double = first.is_double && last.is_double, .range = sequence{*first.number, *step, count}};
}

std::optional<shape> evaluator::evaluate_row(llvm::ArrayRef<expression> elements, const variables &now) {
  shape row;
  for (const expression &each : elements) {
    const std::optional<polynomial> number = exact(evaluate(each, now));
    if (!number)
      return std::nullopt;
    row.axes.push_back(*number);
  }
  return row;
}

value evaluator::evaluate_size(llvm::StringRef name, llvm::ArrayRef<expression> arguments, const variables &now) {
  std::optional<shape> size = evaluate(arguments[0], now).size;
  if (!size)
    return {};
  if (arguments.size() == 1 && name == "numel")
    return integer(size->extent(0, 1));
  if (arguments.size() == 1 && name == "size")
    return {.elements = std::move(size)};
  const auto axis =
      name == "size" && arguments.size() == 2 ? exact_constant(evaluate(arguments[1], now)) : std::nullopt;
  return axis > 0 ? integer(size->extent(*axis - 1, *axis + 1)) : value{};
}

value evaluator::evaluate_rounding(llvm::StringRef name, const expression &quotient, const variables &now) {
  const auto dividend = exact(evaluate(quotient.parts[0], now));
  const auto divisor = exact_constant(evaluate(quotient.parts[1], now));
  if (!dividend || !divisor || *divisor == 0)
    return {};
  if (const auto known = dividend->constant())
    return integer(name == "floor" ? llvm::divideFloorSigned(*known, *divisor)
                                   : llvm::divideCeilSigned(*known, *divisor));
  return integer(polynomial::of(new_symbol(std::nullopt)));
}

value evaluator::evaluate_call(const expression &call, const variables &now, const std::optional<polynomial> &end) {
  const llvm::StringRef name = builtin_called(call, own_, all_);
  const llvm::ArrayRef<expression> arguments = call.arguments();
  if (arguments.empty())
    return {};
  if (name == "size" || name == "numel")
    return evaluate_size(name, arguments, now);
  if (is_constructor(name)) {
    std::optional<shape> size = sizes_given(call, now);
    const auto is_natural = [&](const polynomial &length) { return known_.at_most(0, length); };
    return {.size = size && llvm::all_of(size->axes, is_natural) ? std::move(size) : std::nullopt};
  }
  if (arguments.size() != 1)
    return {};
  if ((name == "floor" || name == "ceil") && arguments[0].kind == form::binary && arguments[0].text == "/")
    return evaluate_rounding(name, arguments[0], now);
  if (call.dotted_name() == "coder.nullcopy" || call.dotted_name() == "coder.const")
    return own_.variables.contains("coder") ? value{} : evaluate(arguments[0], now, end);
  if (shape_keepers.contains(name)) {
    const value operand = evaluate(arguments[0], now, end);
    const bool keeps_number = name == "double" || name == "int32";
    return {
        .number = keeps_number ? exact(operand) : std::nullopt, .is_double = name == "double", .size = operand.size};
  }
  // An element of a size.
  const auto row =
      name.empty() && call.parts[0].kind == form::name ? evaluate(call.parts[0], now).elements : std::nullopt;
  const auto position = row ? exact_constant(evaluate(arguments[0], now)) : std::nullopt;
  const bool is_there = position > 0 && std::cmp_less_equal(*position, row->axes.size() - (row->is_open ? 1 : 0));
  return is_there ? integer(row->axes[*position - 1]) : value{};
}

std::vector<value> evaluator::evaluate_all(const expression &code, std::size_t count, const variables &now) {
  if (count == 1)
    return {evaluate(code, now)};
  std::vector<value> results(count);
  if (builtin_called(code, own_, all_) == "size" && code.arguments().size() == 1)
    if (const std::optional<shape> size = evaluate(code.arguments()[0], now).size)
      for (std::size_t axis = 0; axis < count; ++axis)
        results[axis] = integer(size->extent(axis, count));
  return results;
}

std::optional<shape> evaluator::sizes_given(const expression &call, const variables &now) {
  const llvm::ArrayRef<expression> sizes = call.arguments().take_until([](const expression &each) {
    return each.kind == form::text || (each.kind == form::index && each.parts[0].is_name("class"));
  });
  if (sizes.size() == 1) {
    const value only = evaluate(sizes[0], now);
    if (only.elements && only.elements->axes.size() > 1)
      return only.elements;
    return exact(only) ? std::optional(shape{{*only.number, *only.number}}) : std::nullopt;
  }
  shape made;
  // A variable here may hold the name of a class. No loop can then run up to it, and so nothing is proved.
  for (const expression &each : sizes) {
    const value length = evaluate(each, now);
    if (!length.number)
      return std::nullopt;
    made.axes.push_back(*length.number);
  }
  return sizes.empty() ? std::nullopt : std::optional(made);
}

std::optional<box> evaluator::box_of(llvm::ArrayRef<expression> subscripts, const shape &array, const variables &now) {
  box picked;
  for (const auto [axis, each] : llvm::enumerate(subscripts)) {
    const std::optional<polynomial> extent = array.extent(axis, subscripts.size());
    const value position = evaluate(each, now, extent);
    if (!extent)
      return std::nullopt;
    if (each.kind == form::colon) {
      picked.axes.push_back({1, *extent});
    } else if (position.number) {
      picked.axes.push_back({*position.number, *position.number});
    } else if (position.range && std::abs(position.range->step) == 1) {
      const auto &[first, step, count] = *position.range;
      picked.axes.push_back(step == 1 ? interval{first, first + count - 1} : interval{first - count + 1, first});
    } else {
      return std::nullopt;
    }
  }
  return subscripts.empty() ? std::nullopt : std::optional(picked);
}

} // namespace sheath::rewrite::model
