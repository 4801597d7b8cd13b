// The host's machine integers as a launch's mathematical ones.
#pragma once

#include "host/term.hpp"
#include "verify/launch.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace sheath::verify {

/// Translates terms, and adds the unknowns, constraints and assumptions that they need to a launch.
class host_numbers {
public:
  /// `conditions` hold at the launch. The program can give every value in range to the symbols that `is_exact` accepts.
  host_numbers(launch &facts, llvm::ArrayRef<const host::term *> conditions,
               std::function<bool(const host::term &)> is_exact);

  /// The value, wrapping where the host's would. Null stands for a number that is not known.
  expression value(const host::term *number);

  /// The value of a size. Where it is computed from numbers that have no bound, it is assumed not to overflow.
  expression size(const host::term *number);

  bool assumes_sizes = true;                 ///< otherwise `size` is `value`
  bool names_tested_numbers = false;         ///< a choice or a quotient that is tested against a limit gets an unknown
  std::vector<const host::term *> sources{}; ///< of the launch's unknowns; null for a number that is not known

private:
  __extension__ using wide = __int128;

  struct bounded {
    expression form{};
    wide lowest = 0, highest = 0;
    bool is_free = false; ///< depends on a symbol that nothing but its type bounds
  };

  void narrow(const host::term *condition, bool holds);
  bounded fresh(const host::term &number, bool is_exact);
  bounded translate(const host::term *number, bool is_size);
  bounded before_wrapping(const host::term *number, bool is_size);
  bounded logical(const host::term &number);
  bounded wrapped(bounded given, host::number_type type, const host::term &number, bool is_size);

  launch &facts_;
  std::function<bool(const host::term &)> is_exact_;
  llvm::DenseMap<const host::term *, std::pair<wide, wide>> ranges_;
  llvm::DenseMap<const host::term *, bounded> translated_;
};

} // namespace sheath::verify
