// Which accesses of a kernel need no check, and what a launch must show for that.
#pragma once

#include "ir/accesses.hpp"
#include "ir/kernel.hpp"

#include <sheath/abi/guards.hpp>

#include <llvm/ADT/DenseSet.h>

namespace sheath::verify {

/// An access that a check can be put before.
struct guardable {
  llvm::Instruction *at = nullptr;
  ir::access made{};
  llvm::SmallVector<llvm::Value *, 2> origins{};
};

struct access_survey {
  std::vector<guardable> guardables{};
  std::vector<const llvm::Instruction *> unguarded{};
  std::vector<unsigned> pointers{}; ///< the parameters that accesses go through, which need bounds from the launch
};

/// The kernel's origins must have been exposed.
access_survey survey_accesses(const ir::kernel &kernel);

/// An instruction, and whether it is its write that is meant.
using access_key = llvm::PointerIntPair<const llvm::Instruction *, 1, bool>;

struct guard_plan {
  llvm::DenseSet<access_key> proved{};
  llvm::DenseSet<access_key> surely_proved{}; ///< those whose bounds a correct launch is all but sure to meet
  std::vector<abi::formula> formulas{};
  std::vector<abi::guarded_pointer> pointers{}; ///< in the order of the survey's
  unsigned precondition = abi::formula_one, sure_precondition = abi::formula_one;
  std::vector<std::string> preconditions{}; ///< in source terms, if they were asked for
};

struct plan_options {
  bool proves = true;
  bool is_flat = false; ///< the kernel already relies on a flat launch
  bool explains = false;
};

/// Proves what a fixed number of steps allows, without the solver. It takes from the kernel's arithmetic those promises
/// not to overflow with which an optimiser could undo the proof.
guard_plan plan_guards(const ir::kernel &kernel, const access_survey &survey, const plan_options &how);

} // namespace sheath::verify
