// The built-ins of the kernel IR: what kernels call, and each back end implements.
// Maths is not here. Kernels call the C library's functions, or Clang's `__builtin_` forms of them.
#pragma once

#if defined(__SYCL_DEVICE_ONLY__)
#define SHEATH_BUILTIN extern "C" [[clang::sycl_external]]
#elif defined(__CUDA__)
#define SHEATH_BUILTIN extern "C" __attribute__((device))
#else
#define SHEATH_BUILTIN extern "C"
#endif

/// Marks a closure's pointer field as `argument_kind::local`.
#define SHEATH_LOCAL_POINTER [[clang::annotate("sheath.local")]]

namespace sheath::abi {

/// The memory that a barrier orders, as a set of bits.
enum fence : unsigned { fence_local = 1, fence_global = 2, fence_all = 3 };

enum class order : unsigned { relaxed, acquire, release, acq_rel, seq_cst };
enum class scope : unsigned { work_item, sub_group, work_group, device, system };

/// What an atomic does with the bits it is given. `float_min` and `float_max` ignore a NaN, like `fmin`.
enum class atomic_op : unsigned {
  load,
  store,
  exchange,
  add,
  subtract,
  bit_and,
  bit_or,
  bit_xor,
  signed_min,
  signed_max,
  unsigned_min,
  unsigned_max,
  float_add,
  float_min,
  float_max,
};

} // namespace sheath::abi

// Geometry. Axis 0 is the fastest. Work-items are numbered with axis 0 fastest, and each run of 32 is a sub-group.
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_local_id(unsigned axis) noexcept;
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_local_size(unsigned axis) noexcept;
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_group_id(unsigned axis) noexcept;
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_group_count(unsigned axis) noexcept;
/// The work-item's place in its sub-group.
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_lane() noexcept;

/// Waits for all work-items of the group that have not returned. `fences` is a set of `fence` bits.
SHEATH_BUILTIN void __sheath_barrier(unsigned fences) noexcept;

// Sub-group collectives. `mask` has a bit for each lane that makes the call. The bits of lanes that have returned, or
// that a short last sub-group lacks, are ignored.
SHEATH_BUILTIN void __sheath_sub_group_barrier(unsigned mask) noexcept;
/// The `value` of lane `source % 32`, which is unspecified if that lane does not take part.
SHEATH_BUILTIN unsigned __sheath_shuffle(unsigned mask, unsigned value, unsigned source) noexcept;
/// A bit for each lane of `mask` whose `predicate` is not zero.
SHEATH_BUILTIN unsigned __sheath_ballot(unsigned mask, unsigned predicate) noexcept;

/// 64 eight-byte words of local memory, two for each sub-group, through which group collectives pass values.
SHEATH_BUILTIN [[gnu::const]] void *__sheath_group_words() noexcept;

// Atomics return the old value. The front end turns these, and the fence, into LLVM's instructions.
SHEATH_BUILTIN unsigned __sheath_atomic32(void *address, sheath::abi::atomic_op op, unsigned operand,
                                          sheath::abi::order order, sheath::abi::scope scope) noexcept;
SHEATH_BUILTIN unsigned long __sheath_atomic64(void *address, sheath::abi::atomic_op op, unsigned long operand,
                                               sheath::abi::order order, sheath::abi::scope scope) noexcept;
SHEATH_BUILTIN unsigned __sheath_compare_exchange32(void *address, unsigned expected, unsigned desired,
                                                    sheath::abi::order order, sheath::abi::scope scope) noexcept;
SHEATH_BUILTIN unsigned long __sheath_compare_exchange64(void *address, unsigned long expected, unsigned long desired,
                                                         sheath::abi::order order, sheath::abi::scope scope) noexcept;
SHEATH_BUILTIN void __sheath_fence(sheath::abi::order order, sheath::abi::scope scope) noexcept;
