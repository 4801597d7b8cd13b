// Proves one goal from the hypotheses before it.
#pragma once

#include "verify/contract/simplifier.hpp"

namespace sheath::verify::contract {

/// How a goal might fail.
struct doubt {
  term_list premises{}; ///< not simplified; with the variables of the goal's quantifiers as symbols
  term conclusion{};
  term question{};                ///< what the solver was last asked
  valuation values = valuation(); ///< its best answer, which may be none
  bool is_model = false;          ///< `values` satisfy `question`
  bool ran_out = false;
};

/// Nothing if the goal is proved.
std::optional<doubt> prove(writers &memory, const statement &goal, const fixed_values &fixed = {},
                           llvm::ArrayRef<term> premises = {});

} // namespace sheath::verify::contract
