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

/// The same, after the file and the line if they are known.
[[gnu::format(printf, 3, 4), gnu::cold]] status fail_at(source_place where, status code, const char *format, ...);

/// A place as `file:line`, or words that say that it is not known. A long path loses its beginning.
struct place_text {
  explicit place_text(source_place where);
  char letters[160];
};

/// Whether `sheath::seal()` has been called.
bool is_sealed();
void mark_sealed();

/// Reads an environment variable that must be from 1 to `most`. If it is unset or empty, `number` stays as it is.
status read_number(const char *name, long most, long &number);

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
