// Running commands on the host's threads.
#pragma once

#include <sheath/runtime.hpp>

namespace sheath::runtime::cpu {

/// What a thread needs to run a group of this many work-items.
std::size_t workspace_bytes(const abi::kernel &code, std::size_t items, std::size_t local_bytes);

/// A command is made of independent parts: the groups of a launch, or the blocks of a copy or a fill.
std::uint64_t count_parts(const command &work);

/// Runs the parts [first, last) on the calling thread.
void execute(const command &work, std::uint64_t first, std::uint64_t last);

/// For a thread that interleaves launches: each brings a workspace of its own, aligned like local memory.
std::size_t workspace_bytes(const command &launch);
void run_groups(const command &launch, std::uint64_t first, std::uint64_t last, char *workspace);

} // namespace sheath::runtime::cpu
