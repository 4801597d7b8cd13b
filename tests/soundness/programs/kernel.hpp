// Small random kernels, whose inputs are few enough to be tried one by one.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace soundness {

/// In the order of C's usual arithmetic conversions. The first three are promoted before any use.
enum class type { i8, u8, i16, i32, u32, i64, u64 };

enum class op {
  constant,
  variable, ///< number `value`
  n,        ///< the scalar parameter
  input,    ///< two bits of one of the two elements of a buffer that is never written
  local_id, ///< along axis `value`, as are the next three
  local_size,
  group_id,
  group_count,
  cast,
  half, ///< through `float`
  select,
  minimum,
  maximum,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  less,
  less_equal,
  equal,
  unequal,
  both,
  either,
};

struct expression {
  op what = op::constant;
  type result = type::i32;
  std::int64_t value = 0;
  std::vector<expression> operands{};
};

/// Each is an array of `int`. Only the first two have no length.
enum class array { a, b, global, shared, own };
inline constexpr int own_length = 4;

enum class action { store, load, fetch, atomic, assign, branch, loop, leave, next, finish, barrier, warp_barrier };

inline constexpr int local_fence = 1;
inline constexpr int global_fence = 2;

struct statement {
  action what = action::store;
  /// An index, a condition, or what is assigned. A loop has its first value, its condition and its next value.
  std::vector<expression> operands{};
  int variable = 0; ///< that is assigned or counts, or that a `fetch` sets to two bits of an element
  array target = array::a;
  int width = 4;                ///< of an element, as the access sees the array
  bool is_group_scoped = false; ///< of an atomic
  int fences = local_fence | global_fence;
  std::vector<statement> body{}, otherwise{};
};

/// What the kernels of one file have in common.
struct setting {
  bool is_opencl = false;
  bool is_symbolic = false; ///< the sizes are then the largest that a precondition allows
  std::array<int, 2> items{1, 1};
  std::array<int, 2> groups{1, 1};
};

struct kernel {
  bool has_n = false;
  std::int64_t lowest_n = 0;
  std::int64_t highest_n = 0;
  type type_of_n = type::i32;
  int shared_length = 1;
  int global_length = 1;
  std::vector<type> variables{}; ///< each starts as zero
  std::vector<statement> body{};
};

setting random_setting(std::uint64_t seed);
kernel random_kernel(const setting &launch, std::uint64_t seed);

std::string source_of(const kernel &code, const setting &launch, const std::string &name);

/// `open` is for a property that depends on something which was not enumerated, or on undefined behaviour.
enum class truth { holds, open, broken };

/// Of races, divergence and bounds.
using truths = std::array<truth, 3>;

/// Runs every input of every launch.
truths enumerate(const kernel &code, const setting &launch);

} // namespace soundness
