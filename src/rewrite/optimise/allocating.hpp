// Which steps of a program may make the runtime allocate, or start a thread.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

/// A place at which the program may do so at times that the model does not know, if there is one.
std::optional<report::location> untimed_allocation(const survey &program);

/// The last step that may, or null. A loan does not count if storage that is filled before `main` always serves it.
const step *last_allocation(const survey &program);

/// Whether the portable header's queue, which is made at its first use, exists on every path to `user` by the steps
/// before the one numbered `limit`. True too if the program has no such queue.
bool has_default_queue(const survey &program, unsigned limit, const step &user);

} // namespace sheath::rewrite::optimise
