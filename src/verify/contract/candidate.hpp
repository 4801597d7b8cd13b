// A launch, with all its memory, that may meet some conditions.
#pragma once

#include "verify/contract/simplifier.hpp"

#include <llvm/ADT/MapVector.h>

namespace sheath::verify::contract {

class candidate {
public:
  /// Solves `question`, which follows from `conditions`, and fills in the rest of memory from the elements that it has.
  /// Nothing if the solver finds no values.
  static std::optional<candidate> of(writers &memory, term question, llvm::ArrayRef<term> conditions);

  /// Valid while this stays where it is.
  fixed_values as_fixed() const;

  /// Where the clause that fails is an equation or a bound for an element, gives each element that breaks it that value.
  /// Returns whether it did.
  bool mend(llvm::ArrayRef<term> premises, term conclusion);

private:
  using array = std::pair<const region *, unsigned>; ///< the words of one size in a region

  explicit candidate(writers &memory) : memory_(memory), offset_(memory.with.variable("an offset", {})) {}
  term word_at(array in, term offset) const;

  writers &memory_;
  llvm::DenseMap<term, term> atoms_;
  term offset_;
  llvm::DenseMap<array, term> words_; ///< in terms of `offset_`
};

} // namespace sheath::verify::contract
