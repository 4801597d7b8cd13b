// What the program's threads are doing, as the operating system sees it.
#pragma once

#include "core/scheduler.hpp"

namespace sheath::runtime::pipes {

/// Whether each thread that could submit a command sleeps until another wakes it: in a wait of ours, a join or a lock.
/// One that runs, sleeps for a time or waits for input may still act. It allocates nothing.
bool can_no_thread_act(const scheduler::standstill &known);

} // namespace sheath::runtime::pipes
