// Integers that depend on sizes and loop counters, and what can be proved of them.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <map>
#include <optional>

namespace sheath::rewrite::model {

/// Symbols are numbered in the order in which they are made.
using symbol = unsigned;

/// With integer coefficients. One that outgrows small limits is lost: it stays so, equals nothing, and proves nothing.
class polynomial {
public:
  polynomial(std::int64_t constant = 0);
  static polynomial of(symbol alone);

  bool is_lost() const { return is_lost_; }
  std::optional<std::int64_t> constant() const;
  /// The symbol that was made last, if it has any.
  std::optional<symbol> latest() const;

  /// Its value where `which` is zero, and the factor of `which`. The factor is lost if it is not linear in that.
  std::pair<polynomial, polynomial> split(symbol which) const;

  friend polynomial operator+(polynomial left, const polynomial &right);
  friend polynomial operator*(const polynomial &left, const polynomial &right);
  friend polynomial operator-(const polynomial &left, const polynomial &right) { return left + right * -1; }
  bool operator==(const polynomial &other) const { return !is_lost_ && !other.is_lost_ && terms_ == other.terms_; }

private:
  using product = llvm::SmallVector<symbol, 4>; ///< sorted

  void add(const product &factors, std::int64_t coefficient);

  std::map<product, std::int64_t> terms_;
  bool is_lost_ = false;
};

/// What is known of symbols.
struct bounds {
  const bounds *given = nullptr; ///< what this adds to
  std::map<symbol, std::int64_t> least{};
  std::map<symbol, polynomial> rounds{}; ///< a loop's counter lies from 0 to one less than this

  std::optional<std::int64_t> least_of(symbol which) const;
  const polynomial *rounds_of(symbol which) const;

  /// False if it cannot tell.
  bool at_most(const polynomial &low, const polynomial &high) const;

  /// Adds what follows from an array having elements along an axis of this length.
  void assume_positive(const polynomial &length);
};

} // namespace sheath::rewrite::model
