// The built-ins for pipes, and the state of a pipe that the CPU code of kernels reads.
//
// Kernels name an end by its address as a number, and elements pass by value. So to every analysis a pipe is a source
// of arbitrary values that touches none of the kernel's memory.
#pragma once

#include <sheath/abi/builtins.hpp>

#include <cstdint>

namespace sheath::abi {

inline constexpr unsigned max_reservations = 16; ///< open at once at one end of a pipe

/// The reading or the writing end of a ring of bytes. One kernel uses it at a time. Positions count all the bytes that
/// have ever passed, so they never wrap.
struct alignas(64) pipe_end {
  std::uint64_t position = 0; ///< of the next element; the other end reads it
  std::uint64_t limit = 0;    ///< up to here the ring is ready and has no seam
  std::uint64_t origin = 0;   ///< the address of the byte at `position` is their sum
  std::uint64_t seam = 0;     ///< where the ring next starts again
  std::uint64_t held = 0;     ///< the ticket of the oldest open reservation, or 0; the other end reads it

  const pipe_end *other = nullptr;
  std::uint64_t lead = 0; ///< how far this end may run ahead of the other: the ring for the writer, 0 for the reader
  std::uint64_t element_bytes = 0;
  std::uint64_t ring_bytes = 0;

  struct {
    std::uint64_t ticket = 0; ///< one more than its first position; 0 if this entry is free
    std::uint64_t copies = 0;
  } reservations[max_reservations]{};
};

enum class pipe_request : unsigned {
  count,       ///< gives the number of elements that are ready at this end, after the other kernels have had a turn
  reserve,     ///< (elements): waits for them, and gives a ticket
  try_reserve, ///< (elements): gives a ticket, or 0
  copy,        ///< (ticket)
  drop,        ///< (ticket): commits it, if this was the last copy
  commit,      ///< (ticket)
  overrun,     ///< (index): reports an index beyond a reservation as a fault
};

} // namespace sheath::abi

/// Returns once an element is ready. Until then, other kernels run.
SHEATH_BUILTIN void __sheath_pipe_await(unsigned long end) noexcept;
/// Whether an element is ready. If none is, other kernels get a turn first.
SHEATH_BUILTIN unsigned __sheath_pipe_poll(unsigned long end) noexcept;
/// From 1 to 8 bytes of the element that is ready. Their number is a constant.
SHEATH_BUILTIN unsigned long __sheath_pipe_load(unsigned long end, unsigned long offset, unsigned bytes) noexcept;
SHEATH_BUILTIN void __sheath_pipe_store(unsigned long end, unsigned long offset, unsigned bytes,
                                        unsigned long bits) noexcept;
/// Hands the element that was ready, of this size, to the other end.
SHEATH_BUILTIN void __sheath_pipe_advance(unsigned long end, unsigned long bytes) noexcept;
SHEATH_BUILTIN unsigned long __sheath_pipe_request(unsigned long end, sheath::abi::pipe_request what,
                                                   unsigned long operand) noexcept;

/// What the CPU code of `await` and `poll` calls once `position` has reached `limit`. It moves the limit if it can.
extern "C" void __sheath_pipe_refill(sheath::abi::pipe_end *end, unsigned blocks) noexcept;
