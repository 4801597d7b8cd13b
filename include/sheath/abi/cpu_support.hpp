// What the CPU code of kernels calls in the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheath::abi {

/// What a suspended work-item waits for.
enum class wait_kind : std::uint32_t {
  nothing,
  barrier,
  sub_group_barrier,
  shuffle,
  ballot,
  gathering,
  turn,
  returned
};

/// The value of `wait_state::resume` that makes a work-item sit a round out.
inline constexpr std::uint32_t stay_suspended = ~0U;

/// The start of the scratch memory of a work-item that is suspended at more than barriers.
struct wait_state {
  std::uint32_t resume; ///< the place where its next round starts
  std::uint32_t place;  ///< what `resume` becomes once the wait is over
  wait_kind kind;
  std::uint32_t operands[3]; ///< of the built-in: the mask, the value and the source
  std::uint32_t result;
};

} // namespace sheath::abi

/// Ends the waits that can end, after a round in which every work-item of a group ran as far as it could. Their states
/// lie `stride` bytes apart. Returns zero when all have returned.
extern "C" std::uint32_t __sheath_end_waits(void *states, std::size_t stride, std::uint32_t items) noexcept;

/// The function of the C library's vector maths with this name, or null.
extern "C" void *__sheath_find_vector_maths(const char *name) noexcept;
