// Terms of a launch, written as the formulas that the runtime evaluates.
#pragma once

#include "verify/term/term.hpp"

#include <sheath/abi/guards.hpp>

#include <map>

namespace sheath::verify {

/// Each function returns the number of a formula. Once there is no room for more, that is `abi::formula_unknown`.
class formula_list {
public:
  formula_list();

  unsigned constant(wide value);
  unsigned argument(std::uint32_t offset, std::uint32_t size, bool is_signed);
  unsigned geometry(abi::formula_op which, unsigned axis) {
    return add({which, static_cast<std::uint16_t>(axis), 0, 0});
  }
  /// `left + right * factor`
  unsigned sum(unsigned left, unsigned right, wide factor = 1);
  unsigned product(unsigned left, unsigned right);
  unsigned combine(abi::formula_op op, unsigned left, unsigned right);
  unsigned compare(abi::formula_op op, unsigned left, wide value);

  /// Says how a launch finds a symbol's value.
  void define(term symbol, abi::formula source) { sources_[symbol] = source; }
  bool can_write(term value) const;
  unsigned write(term value);

  bool is_full() const { return all.size() >= abi::max_formulas; }

  std::vector<abi::formula> all;

private:
  unsigned add(abi::formula made);
  unsigned write_node(term value, llvm::ArrayRef<unsigned> operands);

  std::map<std::tuple<abi::formula_op, unsigned, unsigned, std::int64_t>, unsigned> numbers_;
  llvm::DenseMap<term, abi::formula> sources_;
  llvm::DenseMap<term, unsigned> written_;
};

} // namespace sheath::verify
