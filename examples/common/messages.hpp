// What the applications tell their user on standard error, and how they end when they cannot go on.
#pragma once

#include <string>

namespace app {

enum exit_status : int { device_failure = 1, bad_input = 2 };

/// Names the program in its messages. From here on, running out of memory and fatal signals leave no partial output.
void start(const char *program);

void warn(const std::string &message);

/// Removes every unfinished `output_file` and ends the program, without running destructors.
[[noreturn]] void fail(const char *message, exit_status status);
[[noreturn]] void fail(const std::string &message);

/// Fails with the text of `errno` after the message.
[[noreturn]] void fail_with_errno(const std::string &message);

/// Such as "640x480".
std::string size_text(long long width, long long height);

} // namespace app
