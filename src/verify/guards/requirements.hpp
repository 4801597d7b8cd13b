// The parts of a kernel's preconditions that a launch can evaluate.
#pragma once

#include "frontend/contract/specification.hpp"

#include <sheath/abi/guards.hpp>

namespace sheath::verify {

struct requirements {
  struct clause {
    std::string text{};
    report::location where{};
    unsigned formula = 0; ///< it is 0 only if the launch breaks the clause
  };

  std::vector<abi::formula> formulas{};
  std::vector<clause> clauses{};
};

/// Those about numbers, null pointers, lengths and the geometry. What differs between work-items, or between the values
/// of a permission's variable, is asked of the first and the last.
requirements requirements_of(const frontend::contract::specification &contracts, const ir::kernel &marked);

} // namespace sheath::verify
