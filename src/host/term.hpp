// The numbers that the host program computes, as expressions over the values that the model cannot know.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

namespace sheath::host {

struct number_type {
  unsigned bits = 64; ///< 1 for a truth value
  bool is_signed = true;
  bool is_float = false;

  auto operator<=>(const number_type &) const = default;
};

inline constexpr number_type truth_type{1, false};
inline constexpr number_type byte_count_type{64, true};

/// Integer operations wrap, and take their signedness from their first operand. Floats are constants or symbols.
enum class op {
  constant,
  symbol,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  less,
  equal,
  select, ///< operands[0] ? operands[1] : operands[2]
  convert,
};

/// How much is known of the values that a symbol takes.
enum class origin {
  input,   ///< from outside the program: every value of its type can occur
  counter, ///< a loop's variable: inside that loop, every value that its fact and the conditions allow does occur
  opaque,  ///< computed in a way that the model does not follow: some values may never occur
};

/// Equal terms are one object, so the same address means the same value, within one round of the loops around it.
struct term {
  op kind = op::constant;
  number_type type{};
  std::int64_t value = 0; ///< a constant, extended as its type says; the bits of a `double` for a float
  llvm::SmallVector<const term *, 3> operands{}; ///< for a symbol, what it was computed from, where that is known
  unsigned newest_symbol = 0;                    ///< symbols are numbered from 1; 0 in a constant
  unsigned size = 1;                             ///< how many operations it has when written out

  // Symbols only.
  std::string name{};
  origin source = origin::opaque;
  const term *fact = nullptr; ///< a truth that always holds of this symbol
  unsigned loop = 0;          ///< the `step::label` of the loop that it is a variable of
};

/// The value of an integer constant. Takes null, which stands for "not known" throughout the model.
std::optional<std::int64_t> constant_of(const term *number);

/// The value of a floating-point constant.
std::optional<double> real_of(const term *number);

/// Calls `visit` once for each symbol in a term, and for each that those were computed from.
void for_each_symbol(const term *number, llvm::function_ref<void(const term &)> visit);

/// As C would write it.
std::string to_string(const term *number);

/// Makes terms, folding what it can, and owns them.
class term_pool {
public:
  const term *constant(std::int64_t value, number_type type = byte_count_type);
  const term *real(double value, number_type type);
  const term *truth(bool value) { return constant(value, truth_type); }
  term *symbol(std::string name, number_type type, origin source = origin::opaque,
               llvm::ArrayRef<const term *> computed_from = {});

  /// Both operands have the same type, except in a shift.
  const term *apply(op kind, const term *left, const term *right);
  const term *select(const term *condition, const term *if_true, const term *if_false);
  const term *convert(const term *number, number_type type);
  const term *negation(const term *condition);

  /// `number`, with `replacement` wherever it has `symbol`.
  const term *substitute(const term *number, const term *symbol, const term *replacement);

  [[nodiscard]] unsigned symbol_count() const { return symbols_; }

private:
  const term *intern(op kind, number_type type, std::int64_t value, llvm::ArrayRef<const term *> operands);
  const term *simplify(op kind, const term *left, const term *right);
  const term *apply_to_reals(op kind, const term *left, const term *right);

  using key = std::tuple<op, number_type, std::int64_t, llvm::SmallVector<const term *, 3>>;
  std::deque<term> terms_;
  std::map<key, const term *> known_;
  unsigned symbols_ = 0;
};

} // namespace sheath::host
