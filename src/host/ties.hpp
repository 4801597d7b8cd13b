// The queues and events of a program, and what it means to wait for one or to submit to it.
#pragma once

#include "host/program.hpp"

#include <llvm/ADT/SparseBitVector.h>

namespace sheath::host {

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
std::vector<ties> find_ties(const program &model);

/// Whether a call asks, without waiting, if the work of a stream or an event is complete.
bool asks_for_progress(const clang::Stmt &node);

} // namespace sheath::host
