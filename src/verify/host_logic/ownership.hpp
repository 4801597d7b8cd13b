// A command holds the permissions to its buffers until something waits for it.
#pragma once

#include "host/effects.hpp"
#include "verify/host_logic/parties.hpp"

namespace sheath::verify::host_logic {

/// Whether a step stands for the code that calls a program without `main`.
inline bool is_caller(const host::step &at) {
  return at.kind == host::action::unknown && at.function == nullptr && at.node == nullptr;
}

/// Gives the parties a finding for each step that uses a buffer which a command may still hold. Returns all such buffers,
/// whose contents do not follow from the order of the program.
llvm::DenseSet<const host::object *>
check_ownership(const host::program &model, const host::kernel_permissions &kernels, const parties_by_step &parties);

} // namespace sheath::verify::host_logic
