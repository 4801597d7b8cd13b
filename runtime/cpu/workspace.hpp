// The local and scratch memory of the threads that run kernels.
#pragma once

#include "core/support.hpp"

namespace sheath::runtime::cpu {

/// The calling thread's, with at least this size.
char *workspace_of(std::size_t bytes);

/// Gives the calling thread one of this size now, and keeps one for each of `workers` other threads.
void reserve_workspaces(std::size_t bytes, unsigned workers);

/// Whether a thread of the program can help to run kernels. After the seal, only one that has a workspace can.
bool has_workspace();

} // namespace sheath::runtime::cpu
