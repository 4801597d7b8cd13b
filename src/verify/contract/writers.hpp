// Who writes an element: the permissions of a history, inferred and turned round.
#pragma once

#include "verify/contract/history.hpp"
#include "verify/contract/inverse.hpp"

namespace sheath::verify::contract {

/// From an offset back to the unknowns that lead there.
struct inverse {
  term offset{}; ///< the symbol that `values` are in terms of
  assignment values{};
  bool is_exact = false; ///< no other values lead to the same offset

  term_list at(term actual, llvm::ArrayRef<term> unknowns) const;
};

/// The part of a store that sets one word of the width that is read.
struct cell {
  const store *source = nullptr;
  term offset{};
  term value{}; ///< null if it is not known
};

/// Holds what is worth computing once for a history.
class writers {
public:
  writers(logic &over, const history &of) : with(over), past(of) {}

  /// The width, at most `bits`, in which no store to a region writes part of a word.
  unsigned common_width(const region &target, unsigned bits) const;
  const std::vector<cell> &cells_of(const region &target, unsigned bits);

  /// Solves for the work-item, and for the counters of all but the outermost `fixed` loops.
  const inverse &writer_of(const cell &written, std::size_t fixed);
  /// Whether each cell of a loop is written in at most one iteration, which a load can therefore look up.
  bool is_written_once(std::size_t loop, llvm::ArrayRef<cell> inside);

  /// Wherever `premise` holds. An unknown that the offset and `guard` do not determine is taken as 0.
  inverse invert(term offset, term guard, term premise, llvm::ArrayRef<term> unknowns);

  /// Which ids may differ between a work-item and one whose store it sees.
  bool may_differ(const region &target, unsigned id) const;

  logic &with;
  const history &past;
  /// Truths that the solver is given only where it has an atom and needs more: that what a loop leaves in an element is
  /// unchanged unless the loop writes it, and how floating-point numbers are ordered between two integers.
  llvm::DenseMap<term, term> lemmas;

private:
  std::map<std::pair<const region *, unsigned>, std::vector<cell>> cells_;
  std::map<std::pair<const cell *, std::size_t>, inverse> inverses_;
};

} // namespace sheath::verify::contract
