// Sets of an array's elements.
#pragma once

#include "rewrite/model/polynomial.hpp"

#include <vector>

namespace sheath::rewrite::model {

/// Empty if `last` is less than `first`.
struct interval {
  polynomial first{}, last{};

  polynomial length() const { return last - first + 1; }
  bool operator==(const interval &) const = default;
};

/// The elements that one subscript for each axis picks.
struct box {
  /// `count` copies of an axis's interval, `stride` apart.
  struct repeat {
    std::size_t axis;
    polynomial stride, count;

    bool operator==(const repeat &) const = default;
  };

  std::vector<interval> axes{};
  std::vector<repeat> repeats{}; ///< those that leave gaps so far

  bool operator==(const box &) const = default;
};

/// Elements that are certainly written. It may forget some, and never has too many.
class region {
public:
  void add(box added, const bounds &known);
  bool holds(const box &wanted, const bounds &known) const;
  /// What is in both.
  region meet(const region &other, const bounds &known) const;

  /// What all rounds of a loop write, if one writes this, given `counter` from 0 up to `rounds`. Later symbols are the
  /// round's own.
  std::vector<box> over_all_rounds(symbol counter, const polynomial &rounds, const bounds &known) const;

private:
  std::vector<box> boxes_;
};

} // namespace sheath::rewrite::model
