// What a kernel may take for granted, and the kinds of its arguments.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheath::abi {

inline constexpr std::uint32_t sub_group_size = 32;
inline constexpr std::uint32_t max_group_size = 1024;

/// The alignment of a group's local memory, and of a CPU worker's scratch memory.
inline constexpr std::size_t group_memory_alignment = 128;

/// What a kernel's variant for separate buffers may also rely on.
inline constexpr std::size_t separate_alignment = 16;
inline constexpr std::uint32_t max_flat_groups = 1U << 21; ///< so that a work-item's number fits an `int`

/// The shape of a launch. Axis 0 is the fastest, as in CUDA; no extent is zero.
struct geometry {
  std::uint32_t groups[3];
  std::uint32_t items[3]; ///< in one group
};

enum class argument_kind : std::uint32_t {
  value,
  pointer,
  local, ///< a 64-bit byte offset into the group's local memory, which the kernel sees as a pointer
};

/// The most that a kernel does through a pointer.
enum class access : std::uint32_t { none, read, write };

} // namespace sheath::abi
