#include "core/support.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>

namespace sheath::runtime {
namespace {

thread_local char message[max_message];

} // namespace

const char *last_message() noexcept { return message; }

void lock_headers() noexcept { immortal<std::recursive_mutex>().lock(); }
void unlock_headers() noexcept { immortal<std::recursive_mutex>().unlock(); }

status fail(status code, const char *format, ...) {
  char text[max_message]; // an argument may be the last message
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  std::memcpy(message, text, sizeof text);
  return code;
}

status read_setting(const char *name, std::initializer_list<const char *> choices, int &chosen) {
  chosen = -1;
  const char *value = std::getenv(name);
  if (value == nullptr || *value == '\0')
    return status::success;
  for (const char *const &choice : choices) {
    if (std::strcmp(value, choice) == 0) {
      chosen = static_cast<int>(&choice - choices.begin());
      return status::success;
    }
  }
  const status code = fail(status::invalid, "%s is '%.64s', but must be one of:", name, value);
  for (const char *choice : choices)
    (void)fail(code, "%s %s", last_message(), choice);
  return code;
}

std::uint64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(time.tv_nsec);
}

} // namespace sheath::runtime
