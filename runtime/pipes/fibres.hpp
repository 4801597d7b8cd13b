// A launch that uses pipes is a fibre: it has a stack of its own, and gives its thread to another while it waits.
//
// Nobody wakes a fibre. A thread claims each in turn, and runs it if what it waits for has come. So passing an element
// needs no lock and no fence.
#pragma once

#include "core/task.hpp"

#include <sheath/abi/pipes.hpp>

namespace sheath::runtime::pipes {

/// Twice the scheduler's pool, since a slot is freed a moment after its task.
inline constexpr std::size_t max_fibres = 8192;

struct alignas(64) fibre {
  /// Its stack pointer while it is suspended and unclaimed. Whoever takes that out owns the rest.
  std::atomic<void *> parked{nullptr};
  abi::pipe_end *watched = nullptr; ///< null until it first waits
  std::uint64_t wanted = 0;         ///< the bytes that it waits for there; 0 if it only lets others run
  std::uint64_t refills = 0;        ///< how often it has found elements or room
  task *launch = nullptr;           ///< null while the slot is free
  char *stack_end = nullptr;
  guards::escape *escape = nullptr; ///< its own, while it is parked
};

/// Maps the stacks of the first few fibres.
void map_stacks();

/// The slots that may be in use.
std::span<fibre> all_fibres();

/// Makes a fibre that is ready to run.
void add_fibre(task &launch);

/// Frees the slot of a claimed fibre, once the scheduler has its launch back.
void retire(fibre &ended);

/// For a claimed fibre: whether it can go on.
bool is_ready(fibre &waiting);

/// Gives fibres up to `most` turns on this thread, and returns how many they took.
unsigned run_turns(unsigned most);

/// From a fibre: lets others run until `wanted` bytes are ready at `end`. It may return on another thread.
void suspend(abi::pipe_end &end, std::uint64_t wanted);

/// From a fibre: it has found elements or room.
void note_refill();

[[noreturn]] void outside_kernel();

} // namespace sheath::runtime::pipes
