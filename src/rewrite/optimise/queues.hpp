// Which queue a command goes to, and how a command is taken away without disturbing the order of the others.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

/// The queue of a command or a wait. Null if it may be one of several, or one of many that a loop makes.
const host::object *queue_of(const survey &program, const step &at);

/// Whether a queue is made only once. If not, it is made anew in each call of its `function`.
bool is_made_once(const survey &program, const host::object &queue);

/// Whether all of the program's commands go to one in-order queue, and so run in the order in which they are given.
bool has_one_queue(const survey &program);

/// An expression for the queue to which a site sends its command.
std::optional<std::string> queue_expression(const survey &program, const site &command);

/// Removes a command, and leaves a wait for its queue wherever it made the host or another queue wait.
std::optional<edit> drop_command(const survey &program, const site &command, std::string reason);

} // namespace sheath::rewrite::optimise
