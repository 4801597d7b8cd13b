// Small things that all of the runtime uses.
#pragma once

#include <sheath/runtime.hpp>

#include <initializer_list>
#include <new>
#include <utility>

/// Returns from the calling function if a call fails.
#define SHEATH_TRY(call)                                                                                               \
  do {                                                                                                                 \
    if (const ::sheath::status_code tried = (call); tried != ::sheath::status_code::success)                           \
      return tried;                                                                                                    \
  } while (false)

namespace sheath::runtime {

inline constexpr std::size_t max_message = 512;

/// Sets this thread's `last_message`, and returns `code`.
[[gnu::format(printf, 2, 3), gnu::cold]] status fail(status code, const char *format, ...);

/// Reads an environment variable that must be one of `choices`. `chosen` is its index, or -1 if it is unset or empty.
status read_setting(const char *name, std::initializer_list<const char *> choices, int &chosen);

/// Nanoseconds on a steady clock.
std::uint64_t now();

/// The one object of a type, which is never destroyed: destructors of the program's globals may still use it.
template <class T>
T &immortal() {
  alignas(T) static unsigned char storage[sizeof(T)];
  static T *const object = new (storage) T;
  return *object;
}

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t by) { return value / by + (value % by != 0); }
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t to) { return divide_up(value, to) * to; }

inline std::uintptr_t address_of(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

} // namespace sheath::runtime
