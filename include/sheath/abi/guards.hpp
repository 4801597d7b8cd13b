// What the compiler tells the runtime about a kernel's guards, and what a failed check tells the host.
#pragma once

#include <sheath/abi/launch.hpp>

namespace sheath::abi {

/// The memory that a pointer may reach: `size` bytes, of which `before` lie before it.
struct bounds {
  std::uint64_t before;
  std::uint64_t size;
  /// The same in whole elements, as far as an index of 32 bits can reach.
  std::uint32_t elements_before = 0, elements_after = 0;
};

/// Where `size` is zero, `before` may say why.
inline constexpr bounds null_bounds{1, 0};
inline constexpr bounds freed_bounds{2, 0};

struct failed_check;

/// A launch appends this to the closure of a kernel with checks, and then the `bounds` of each `guarded_pointer`.
struct guard_header {
  failed_check *record;
  const kernel *code;
};

inline constexpr std::size_t max_guarded_pointers = 127;
inline constexpr std::size_t max_guard_bytes = sizeof(guard_header) + max_guarded_pointers * sizeof(bounds);

/// A check's tag is the number of its `check_site`, shifted by this, plus the number of its `region`.
inline constexpr unsigned region_bits = 12;
/// Set in a tag if the check gives the index of an element in place of a position.
inline constexpr std::uint32_t tag_of_index = 1U << 31;
/// Set as well if that index has a sign, and so comes with `bounds::elements_before` added.
inline constexpr std::uint32_t tag_of_sign = 1U << 30;

/// A pointer that `is_indexed` reaches at most 2^31 elements after it, and this many fewer than that before it.
inline constexpr std::int64_t index_margin = 1 << 16;

/// The first check to fail on a device since the host last looked. Kernels and the host both reach it.
struct failed_check {
  enum stage : std::uint32_t { vacant, claimed, written };

  std::uint32_t state;
  std::uint32_t tag;
  const kernel *code;
  std::uint64_t position;     ///< of the access, from the region's first byte
  bounds limits;              ///< if the region is a `guarded_pointer`
  std::uint64_t work_item[3]; ///< its global id
  const kernel *abandoned;    ///< the last to fail; its work-items stop waiting for each other
};

/// What a formula computes from the values `a` and `b` of two earlier ones, or from the launch.
enum class formula_op : std::uint32_t {
  constant,          ///< `value`
  signed_argument,   ///< the `right` bytes at offset `left` of the closure
  unsigned_argument, ///< likewise
  room,              ///< the bytes from the pointer at that offset to the end of its allocation, if that is known
  groups,            ///< along the axis `left`
  items,             ///< likewise
  add,               ///< a + b * value
  multiply,
  quotient, ///< rounded down; a divisor below 1 counts as 1
  modulo,   ///< what `quotient` leaves
  bit_and,
  at_most, ///< 1 if a <= value, or else 0
  equals,  ///< 1 if a == value, or else 0
  least,   ///< of two bounds, either of which will do
  greatest,
};

/// One step of arithmetic on mathematical integers.
struct formula {
  formula_op op;
  std::uint16_t left, right;
  std::int64_t value;
};

/// Stands for a number that 64 bits cannot hold. No precondition holds that depends on one.
inline constexpr std::int64_t too_large = INT64_MIN;

/// The first three formulas of every kernel are these constants: 0, 1 and `too_large`.
enum : std::uint32_t { formula_zero, formula_one, formula_unknown };
inline constexpr std::size_t max_formulas = 768;

/// A pointer through which a kernel reaches memory. Its extents and reaches are numbers of formulas.
struct guarded_pointer {
  std::uint32_t argument;
  std::uint32_t extent_before, extent_after; ///< in bytes, what its USMBuffer or accessor allows; or unknown
  std::uint32_t reach_before, reach_after;   ///< in bytes, all that the fast variant's unchecked accesses need
  std::uint32_t is_proved;                   ///< 1 if the fast variant makes no other access through it
  std::uint32_t sure_before, sure_after;     ///< the tolerant variant's reach
  std::uint32_t is_aligned;                  ///< 1 if the premise `aligned` is about it
  std::uint32_t is_indexed;                  ///< 1 if CUDA's fast or tolerant variant checks its indices in 32 bits
};

/// Something that is indexed. The guarded pointers come first.
struct region {
  const char *name;
  std::uint64_t element_size;
  std::uint64_t bytes; ///< of a variable
};

struct check_site {
  const char *file;
  std::uint32_t line;
  std::uint32_t bytes; ///< 0 if that is not constant
  std::uint32_t writes;
};

/// What a fast variant for a GPU relies on, besides its formulas, as a set of bits.
enum premise : std::uint32_t {
  separate = 1, ///< no byte that is written through one pointer is reached through another
  aligned = 2,  ///< each pointer that `is_aligned` has `separate_alignment`
  leading = 4,  ///< each pointer that `is_indexed` has no element before it
};

/// A part of a precondition in the kernel's contract.
struct requirement {
  const char *text;
  const char *file;
  std::uint32_t line;
  std::uint32_t formula; ///< that is 0 if the launch breaks it
};

struct requirements {
  const formula *formulas;
  const requirement *clauses;
  std::uint32_t formula_count, clause_count;
};

struct guards {
  const formula *formulas;
  const guarded_pointer *pointers;
  const region *regions;
  const check_site *sites;
  /// Null, or the symbol of a third variant for CUDA. It has no premises, and relies only on the bounds that a correct
  /// launch is all but sure to meet.
  const char *cuda_tolerant_name;
  std::uint32_t formula_count;
  std::uint32_t pointer_count;
  std::uint32_t precondition;      ///< the formula that is 1 if the launch suits the fast variant
  std::uint32_t sure_precondition; ///< the same for the tolerant one
  std::uint32_t cuda_premises;
  std::uint32_t header_offset; ///< from the start of the closure; 0 if the kernel has no checks
  const requirements *required = nullptr;
};

/// The size of a kernel's closure with what a launch appends to it.
inline std::uint32_t payload_size(const kernel &code) {
  if (code.guarded == nullptr || code.guarded->header_offset == 0)
    return code.closure_size;
  return code.guarded->header_offset + sizeof(guard_header) + code.guarded->pointer_count * sizeof(bounds);
}

} // namespace sheath::abi

/// Runs groups as `entry` does, but gives up the rest of them when a check fails. The closure has a `guard_header` at
/// `header_offset`.
extern "C" void __sheath_run_guarded(const void *closure, const sheath::abi::geometry *shape, std::uint64_t first,
                                     std::uint64_t last, void *local, void *scratch, sheath::abi::cpu_entry entry,
                                     std::uint32_t header_offset) noexcept;

/// Records a failed check of a CPU kernel, and returns from `__sheath_run_guarded`.
extern "C" [[noreturn]] void __sheath_fail_check(std::uint32_t tag, std::uint64_t position, std::uint32_t local_x,
                                                 std::uint32_t local_y, std::uint32_t local_z, std::uint32_t group_x,
                                                 std::uint32_t group_y, std::uint32_t group_z) noexcept;
