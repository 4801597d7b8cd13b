// Host memory that stays pinned, for code that would otherwise pin it again and again.
// Provides: kept_pin keep_pinned let_go
#ifndef SHEATH_KEPT_PIN_HPP
#define SHEATH_KEPT_PIN_HPP

#include "transfers.hpp"

namespace sheath {

struct kept_pin {
  void *memory = nullptr;
  std::size_t bytes = 0;

  ~kept_pin() {
    if (memory != nullptr)
      unpin(std::exchange(memory, nullptr));
  }
};

inline void let_go(kept_pin &holder) {
  if (holder.memory != nullptr)
    unpin(std::exchange(holder.memory, nullptr));
}

/// As `pin`, but does nothing if `holder` has this very range already.
inline error_code keep_pinned(void *memory, std::size_t bytes, kept_pin &holder) {
  if (holder.memory == memory && holder.bytes == bytes)
    return success;
  let_go(holder);
  const error_code code = pin(memory, bytes);
  holder.memory = code == success ? memory : nullptr;
  holder.bytes = bytes;
  return code;
}

} // namespace sheath

#endif
