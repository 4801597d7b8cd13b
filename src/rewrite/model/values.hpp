// What a proof knows of a function's variables: which are integers, ranges or sizes, and the shape of each.
#pragma once

#include "rewrite/model/region.hpp"
#include "rewrite/model/syntax.hpp"

namespace sheath::rewrite::model {

/// The lengths of an array's axes.
struct shape {
  std::vector<polynomial> axes{};
  bool is_open = false; ///< the last stands for all further axes together

  /// What `end` is in subscript `axis` of `count`: the last subscript reaches through all remaining axes.
  std::optional<polynomial> extent(std::size_t axis, std::size_t count) const;
};

/// `first`, `first + step` and so on. It has no element if `count` is not positive.
struct sequence {
  polynomial first{};
  std::int64_t step = 1;
  polynomial count{};
};

struct value {
  std::optional<polynomial> number{};
  bool is_double = true; ///< if not, `number` or `range` may have a class whose arithmetic saturates
  std::optional<sequence> range{};
  std::optional<shape> elements{}; ///< of a row of integers, such as a size
  std::optional<shape> size{};
};

using variables = std::map<llvm::StringRef, value>;

/// Whether a function makes an array of one value from its sizes, as `zeros` does.
bool is_constructor(llvm::StringRef builtin);

class evaluator {
public:
  evaluator(const function &own, const program &all, bounds &known) : own_(own), all_(all), known_(known) {}

  /// `end` is what that word means here.
  value evaluate(const expression &code, const variables &now, const std::optional<polynomial> &end = {});
  /// The same for a call with several targets.
  std::vector<value> evaluate_all(const expression &code, std::size_t count, const variables &now);

  /// The sizes that a constructor is given, which may be negative.
  std::optional<shape> sizes_given(const expression &call, const variables &now);
  /// The elements that subscripts pick in an array of a shape.
  std::optional<box> box_of(llvm::ArrayRef<expression> subscripts, const shape &array, const variables &now);

  /// Fills in what is not known with new symbols, so that later uses of a variable agree with each other.
  value named(value partly);
  symbol new_symbol(std::optional<std::int64_t> least);

private:
  value evaluate_binary(const expression &code, const variables &now, const std::optional<polynomial> &end);
  value evaluate_range(const expression &code, const variables &now, const std::optional<polynomial> &end);
  value evaluate_call(const expression &call, const variables &now, const std::optional<polynomial> &end);
  value evaluate_rounding(llvm::StringRef name, const expression &quotient, const variables &now);
  value evaluate_size(llvm::StringRef name, llvm::ArrayRef<expression> arguments, const variables &now);
  std::optional<shape> evaluate_row(llvm::ArrayRef<expression> elements, const variables &now);

  const function &own_;
  const program &all_;
  bounds &known_;
  symbol symbols_ = 0;
};

} // namespace sheath::rewrite::model
