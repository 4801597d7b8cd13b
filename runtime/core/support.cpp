#include "core/support.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>

namespace sheath::runtime {
namespace {

thread_local char message[max_message];

[[gnu::format(printf, 1, 0)]] void set_message(const char *format, std::va_list arguments) {
  char text[max_message]; // an argument may be the last message
  std::vsnprintf(text, sizeof text, format, arguments);
  std::memcpy(message, text, sizeof text);
}

} // namespace

const char *last_message() noexcept { return message; }

void lock_headers() noexcept { immortal<std::recursive_mutex>().lock(); }
void unlock_headers() noexcept { immortal<std::recursive_mutex>().unlock(); }

status fail(status code, const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  set_message(format, arguments);
  va_end(arguments);
  return code;
}

status fail_at(source_place where, status code, const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  set_message(format, arguments);
  va_end(arguments);
  return where.file != nullptr ? fail(code, "%s: %s", place_text(where).letters, message) : code;
}

place_text::place_text(source_place where) : letters("an unknown line") {
  constexpr std::size_t longest_path = sizeof letters - 16;
  if (where.file == nullptr)
    return;
  const std::size_t length = std::strlen(where.file);
  std::snprintf(letters, sizeof letters, "%s:%u", where.file + (length - std::min(length, longest_path)), where.line);
}

status read_number(const char *name, long most, long &number) {
  const char *value = std::getenv(name);
  if (value == nullptr || *value == '\0')
    return status::success;
  char *rest = nullptr;
  number = std::strtol(value, &rest, 10);
  if (*rest != '\0' || number < 1 || number > most)
    return fail(status::invalid, "%s is '%.64s', but must be from 1 to %ld", name, value, most);
  return status::success;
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
