// What the headers for pipes ask of the runtime library. Only a program that uses pipes links that part.
#pragma once

#include <sheath/abi/pipes.hpp>
#include <sheath/runtime.hpp>

namespace sheath::runtime::pipes {

/// Makes two new ends into an empty pipe over `ring`.
void connect(abi::pipe_end &reader, abi::pipe_end &writer, void *ring, std::size_t element_bytes,
             std::size_t capacity) noexcept;

/// The `command::hand_over` of a launch that uses pipes.
void start(task &launch) noexcept;

} // namespace sheath::runtime::pipes
