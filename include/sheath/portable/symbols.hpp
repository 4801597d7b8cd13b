// Device variables that the host names through a reference or an address.
// Provides: note_symbol find_symbol
#ifndef SHEATH_SYMBOLS_HPP
#define SHEATH_SYMBOLS_HPP

#include "queues.hpp"

#include <map>

namespace sheath {
namespace portable {

/// From a variable's declaration on the host to its place on the device. Guarded by the queues' lock, and never destroyed.
inline std::map<const volatile void *, void *> &all_symbols() {
  static auto *const all = new std::map<const volatile void *, void *>;
  return *all;
}

} // namespace portable

inline bool note_symbol(const volatile void *declared, const volatile void *on_device) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  return portable::all_symbols().try_emplace(declared, const_cast<void *>(on_device)).second;
}

/// Where a variable is on the device. As in the original, it is given by its address only if that has this very type.
inline void *find_symbol(const void *declared) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  const auto found = portable::all_symbols().find(declared);
  if (found == portable::all_symbols().end())
    fail("a copy names a symbol that is no device variable, or one that cannot change");
  return found->second;
}

template <class T>
T *find_symbol(const T &declared) {
  return static_cast<T *>(find_symbol(const_cast<const void *>(static_cast<const volatile void *>(&declared))));
}

} // namespace sheath

#endif
