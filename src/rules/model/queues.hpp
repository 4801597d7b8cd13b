// The queues and events of a program, and what it means to wait for one or to submit to it.
#pragma once

#include "rules/subject.hpp"

#include <llvm/ADT/SparseBitVector.h>

namespace sheath::rules {

/// A set of queues and events.
using handles = llvm::SparseBitVector<>;

/// How a step is tied to earlier commands.
struct ties {
  handles awaited{};     ///< it starts, or returns, only when all that was given to these is complete
  handles joined{};      ///< its own command is complete when one of these is
  handles renewed{};     ///< these stand for something new from here on
  bool blocks = false;   ///< the host waits for `awaited`, and for the step's own command
  bool lingers = false;  ///< a copy that blocks only until its source is read
  bool is_vague = false; ///< it may be tied to more, through a handle that the model has lost
};

/// By step.
std::vector<ties> find_ties(const subject &program);

} // namespace sheath::rules
