// A kernel's contract without its body, for reasoning about the program around a launch.
#pragma once

#include "verify/contract/logic.hpp"

namespace sheath::verify::contract {

/// One launch, in the terms of the caller's world.
struct call {
  term_list arguments{}; ///< as `world::bind` gives them
  std::array<term, 3> groups{}, items{};
  term before{}, after{};    ///< states of memory
  bool with_extents = false; ///< a permission says that its element exists
};

/// What a clause says of all work-items, leaving out its permissions.
struct stated {
  unsigned clause = 0;
  term formula{};
};

struct promises {
  std::vector<stated> preconditions{}, postconditions{};
  std::optional<unmodelled> gap{}; ///< if there is one, the lists are not whole
};

/// A kernel invariant is in both lists. A postcondition on local memory is in neither.
promises read_contract(logic &with, const ir::kernel &marked, const call &made);

/// Whether `goal` is proved from `hypotheses` and the world's facts.
bool follows(logic &with, llvm::ArrayRef<term> hypotheses, term goal);

} // namespace sheath::verify::contract
