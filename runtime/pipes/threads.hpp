// The threads that run fibres.
#pragma once

#include "core/support.hpp"

namespace sheath::runtime::pipes {

/// Starts the threads and maps the stacks, once. It is null in a program that has no pipes.
[[gnu::weak]] status prepare(unsigned cpu_threads);

} // namespace sheath::runtime::pipes
