#pragma once

#include "core/support.hpp"

#include <span>

namespace sheath::runtime {

/// Left after each allocation of a device whose kernels rely on separate buffers, so that a pointer just past one
/// allocation is never taken for a pointer into the next.
inline constexpr std::size_t allocation_gap = 256;

/// Whether each buffer that a launch writes is a USM allocation which it reaches through no other argument.
bool has_separate_buffers(const abi::kernel &code, const void *closure);

} // namespace sheath::runtime
