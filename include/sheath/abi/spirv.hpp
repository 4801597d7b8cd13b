// The part of the launch descriptor that is for OpenCL, and what its kernels tell the host.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheath::abi {

/// The parameters of every kernel.
namespace spirv_parameter {
enum : unsigned {
  closure,   ///< by value, in whole words of 64 bits; in a buffer if it is longer than `max_closure_by_value`
  log,       ///< the queue's `spirv_log`
  constants, ///< the device's copy of `spirv_module::constants`
  items,     ///< 64 bits, with 16 for each extent of a group, axis 0 lowest; only a serial entry reads them
  launch,    ///< 32 bits that tell the launch from the others of its queue; never zero
  local,     ///< the local memory of the program's accessors
  own_local, ///< that of the kernel's variables, and of its collectives
};
} // namespace spirv_parameter

/// OpenCL promises only 1,024 bytes for all parameters together.
inline constexpr std::uint32_t max_closure_by_value = 960;

inline constexpr std::size_t spirv_constants_alignment = 4096;

/// What a driver builds in one go.
struct spirv_module {
  const void *code;
  const void *constants;            ///< the tables and strings of its kernels, which reach them as global memory
  const std::uint64_t *relocations; ///< where `constants` holds an offset into itself that must become an address
  std::uint64_t code_bytes, constant_bytes, relocation_count;
  void *loaded; ///< null at first; the runtime's own
};

struct spirv_entry {
  spirv_module *module;
  const char *name;
  /// `own_local` has these, and the others for each work-item of a group that is rounded up to whole sub-groups.
  std::uint32_t local_bytes, local_bytes_per_item;
  std::uint32_t max_items;
  std::uint32_t has_rounds; ///< 1 if its work-items are state machines, which a CPU runs faster in the `serial` entry
  /// For a kernel with barriers or collectives: the same without any, in which one of the driver's work-items runs a
  /// whole group. Otherwise null.
  spirv_entry *serial;
  void *loaded; ///< null at first; the runtime's own
};

struct spirv_kernel {
  const char *refusal; ///< why the kernel has no code, or null
  spirv_entry *plain;
  spirv_entry *fast; ///< null if there is none
};

/// The local memory through which the work-items of a group agree on how to go on after each round.
struct spirv_rounds {
  std::uint32_t words[12];
};

/// What kernels have printed and asserted since the host last looked.
///
/// A record is a word with its length in words, and then its items: the format and the arguments of a `printf`, or the
/// arguments of `__assert_fail`. An item is a word that counts its own words, and then a number or text with its zero.
struct spirv_log {
  static constexpr std::uint32_t capacity = 1U << 17;
  static constexpr std::uint64_t assertion_bit = 1ULL << 32; ///< in a record's first word

  std::uint32_t used;       ///< it passes `capacity` if a record did not fit
  std::uint32_t has_failed; ///< 1 after an assertion or a trap
  std::uint32_t stopped;    ///< the `launch` of the last to fail; its work-items stop waiting for each other
  std::uint64_t words[capacity];
};

} // namespace sheath::abi
