#include "verify/outline.hpp"

#include "verify/term/interval.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

using kind = expression::kind;

bool is_arithmetic(const expression &number) {
  return llvm::is_contained({kind::constant, kind::add, kind::subtract, kind::multiply, kind::divide, kind::remainder},
                            number.what);
}

class outliner {
public:
  explicit outliner(const launch &given) : given_(given) {}

  std::optional<launch> run() {
    launch made{.groups = given_.groups,
                .items = given_.items,
                .shared_bytes = given_.shared_bytes,
                .arguments = given_.arguments,
                .objects = given_.objects};
    for (std::optional<expression> &each : llvm::concat<std::optional<expression>>(made.groups, made.items))
      generalise(each);
    generalise(made.shared_bytes);
    for (argument &each : made.arguments)
      generalise(each);
    for (object &each : made.objects) {
      generalise(each.bytes);
      if (!each.name.starts_with('&'))
        each.name.clear();
    }
    for (const expression &each : given_.constraints)
      keep(each, true, made.constraints);
    for (const interval range : ranges_) {
      if (range.is_empty() || !interval::of_signed(64).contains(range))
        return std::nullopt;
      made.unknowns.push_back(
          {"a number", static_cast<std::int64_t>(range.low), static_cast<std::int64_t>(range.high), true});
    }
    return made;
  }

private:
  interval range_of(const expression &number) const {
    const auto operand = [&](std::size_t index) { return range_of(number.operands[index]); };
    switch (number.what) {
    case kind::constant:
      return {number.value, number.value};
    case kind::unknown:
      return {given_.unknowns[number.value].lowest, given_.unknowns[number.value].highest};
    case kind::add:
      return operand(0) + operand(1);
    case kind::subtract:
      return operand(0) + operand(1) * interval{-1, -1};
    case kind::multiply:
      return operand(0) * operand(1);
    case kind::divide:
    case kind::remainder:
      return operand(0) * interval{operand(1).low >= 0 ? 0 : -1, 1};
    case kind::minimum:
    case kind::maximum:
      return hull(operand(0), operand(1));
    case kind::select:
      return hull(operand(1), operand(2));
    case kind::wrap_signed:
    case kind::wrap_unsigned:
      return interval::of_word(std::min<std::int64_t>(number.value, 100), number.what == kind::wrap_signed);
    default:
      return {0, 1};
    }
  }

  /// Returns false if the number needs a new unknown and may not have one.
  bool replace(expression &number, bool may_add) {
    if (is_arithmetic(number) || (number.what == kind::wrap_unsigned && number.value >= 64))
      return llvm::all_of(number.operands, [&](expression &each) { return replace(each, may_add); });
    const std::int64_t index = llvm::find(replaced_, number) - replaced_.begin();
    if (index == std::ssize(replaced_)) {
      if (!may_add)
        return false;
      ranges_.push_back(range_of(number));
      replaced_.push_back(number);
    }
    number = {kind::unknown, index};
    return true;
  }

  void generalise(std::optional<expression> &number) {
    if (number)
      replace(*number, true);
  }

  void generalise(argument &passed) {
    generalise(passed.value);
    passed.holds = filling::anything;
    for (argument &each : passed.members)
      generalise(each);
  }

  /// Takes from a condition the comparisons that it implies. One with a constant becomes the range of its unknown.
  void keep(const expression &condition, bool holds, std::vector<expression> &kept) {
    if (condition.what == kind::negation || condition.what == (holds ? kind::both : kind::either)) {
      for (const expression &each : condition.operands)
        keep(each, holds != (condition.what == kind::negation), kept);
      return;
    }
    if (condition.what != kind::less && condition.what != kind::less_equal && condition.what != kind::equal)
      return;
    expression left = condition.operands[0], right = condition.operands[1];
    if (!replace(left, false) || !replace(right, false))
      return;
    expression test{condition.what, 0, {left, right}};
    if (!holds && condition.what == kind::equal)
      test = {kind::negation, 0, {test}};
    else if (!holds)
      test = {condition.what == kind::less ? kind::less_equal : kind::less, 0, {right, left}};
    if (!narrow(test) && !llvm::is_contained(kept, test))
      kept.push_back(std::move(test));
  }

  bool narrow(const expression &test) {
    if (test.what != kind::less && test.what != kind::less_equal)
      return false;
    const expression &low = test.operands[0], &high = test.operands[1];
    const wide gap = test.what == kind::less ? 1 : 0;
    if (low.what == kind::unknown && high.what == kind::constant)
      ranges_[low.value] = intersection(ranges_[low.value], {.high = high.value - gap});
    else if (low.what == kind::constant && high.what == kind::unknown)
      ranges_[high.value] = intersection(ranges_[high.value], {.low = low.value + gap});
    else
      return false;
    return true;
  }

  const launch &given_;
  std::vector<expression> replaced_; ///< what each unknown stands for
  std::vector<interval> ranges_;
};

} // namespace

std::vector<outline> shared_outlines(llvm::ArrayRef<launch> launches) {
  std::vector<outline> found;
  for (const auto [index, each] : llvm::enumerate(launches)) {
    std::optional<launch> general = each.unknowns.empty() ? std::nullopt : outliner(each).run();
    if (!general)
      continue;
    const auto known = llvm::find_if(found, [&](const outline &old) { return old.general == *general; });
    (known == found.end() ? found.emplace_back(std::move(*general)) : *known).includes.push_back(index);
  }
  llvm::erase_if(found, [&](const outline &each) {
    return llvm::all_of(each.includes, [&](std::size_t index) {
      launch other = launches[index];
      other.where = launches[each.includes.front()].where;
      return other == launches[each.includes.front()];
    });
  });
  return found;
}

} // namespace sheath::verify
