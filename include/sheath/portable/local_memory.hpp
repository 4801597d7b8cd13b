// Local memory that a device function declares for itself. The launch allocates it and passes it down.
// Provides: local_bytes dynamic_bytes dynamic_count
#ifndef SHEATH_LOCAL_MEMORY_HPP
#define SHEATH_LOCAL_MEMORY_HPP

#include "core.hpp"

namespace sheath {

/// The storage of one variable, to which the function binds a reference of its own type.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) local_bytes {
  unsigned char bytes[Size];

  template <class T>
  operator T &() {
    static_assert(sizeof(T) <= Size && alignof(T) <= Alignment, "this variable has outgrown its local_bytes");
    return *reinterpret_cast<T *>(this);
  }

  /// For a variable of which a kernel holds several instances.
  template <std::size_t PartSize>
  local_bytes<PartSize, Alignment> &part(std::size_t index) {
    return *reinterpret_cast<local_bytes<PartSize, Alignment> *>(bytes + index * PartSize);
  }
};

/// The start of the storage whose size the launch gives.
struct alignas(16) dynamic_bytes {
  unsigned char bytes[16];

  template <class T>
  operator T &() {
    return *reinterpret_cast<T *>(this);
  }
};

constexpr std::size_t dynamic_count(std::size_t bytes) { return bytes == 0 ? 1 : (bytes + 15) / 16; }

} // namespace sheath

#endif
