// From the solver's values to a launch on which a clause is false.
#pragma once

#include "verify/contract/prover.hpp"

namespace sheath::verify::contract {

/// Values that might refute a goal, small launches first.
std::vector<valuation> likely_values(writers &memory, const statement &goal, const doubt &left);

/// Evaluates an exact history on those values. If all that is assumed is true and the goal is false, describes them.
std::optional<std::string> find_counterexample(writers &memory, const statement &goal, const doubt &left,
                                               llvm::ArrayRef<term> arguments, const ir::kernel &kernel);

/// As in `in work-item 1 of group 0, with grid 1, block 2, n = 2`.
std::string describe_launch(logic &with, const ir::kernel &kernel, llvm::ArrayRef<term> arguments,
                            const valuation &values, bool names_item);

/// Keeps the sizes and the contents that a question leaves free within `limit`.
term smallness(const world &launch, term question, wide limit);

/// The values of the variables of a doubt's quantifiers and loops, each after a comma.
std::string describe_variables(logic &with, const doubt &left, const valuation &values);

} // namespace sheath::verify::contract
