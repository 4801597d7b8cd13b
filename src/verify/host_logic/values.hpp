// The host's numbers as the prover's terms, with one symbol for each unknown throughout the program.
#pragma once

#include "verify/host_numbers.hpp"
#include "verify/trace/world.hpp"

namespace sheath::verify::host_logic {

class values {
public:
  explicit values(world &into) : launch_(into) {}

  /// For each of `facts.unknowns`. One whose source is null is a new one.
  term_list symbols_for(const launch &facts, llvm::ArrayRef<const host::term *> sources);

  term conjunction(llvm::ArrayRef<expression> truths, llvm::ArrayRef<term> symbols);

  /// Null stands for a condition that is not known.
  term condition(const host::term *test);

  /// Whether the program can give a symbol every value that the conditions allow.
  bool is_exact(term symbol) const { return exact_.contains(symbol); }

private:
  term symbol_for(const host::term *source, interval range);

  world &launch_;
  llvm::DenseMap<const host::term *, term> symbols_;
  llvm::DenseSet<term> exact_;
};

} // namespace sheath::verify::host_logic
