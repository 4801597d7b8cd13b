// Where the runtime's own data lives.
#pragma once

#include "core/support.hpp"

#include <vector>

namespace sheath::runtime {

/// Never null: it is a fault if there is no memory, or if the runtime is sealed. `std::free` undoes it.
void *take_from_heap(std::size_t bytes);

/// Whether so much of the store is left that no one command or batch can use it up.
bool store_has_room();

/// For standard containers, which would otherwise throw.
template <class T, bool UsesStore = false>
struct heap_allocator {
  using value_type = T;
  template <class Other>
  struct rebind {
    using other = heap_allocator<Other, UsesStore>;
  };

  heap_allocator() = default;
  template <class Other>
  heap_allocator(const heap_allocator<Other, UsesStore> & /*other*/) {}

  T *allocate(std::size_t count) {
    return static_cast<T *>((UsesStore ? take_from_store : take_from_heap)(bytes_of(count)));
  }
  void deallocate(T *start, std::size_t count) { give_to_store(static_cast<void *>(start), bytes_of(count)); }
  bool operator==(const heap_allocator &) const = default;

private:
  static std::size_t bytes_of(std::size_t count) { return count * sizeof(T[1]); }
};

template <class T>
T *make_stored() {
  return new (take_from_store(sizeof(T))) T;
}

template <class T>
void destroy_stored(T *object) {
  object->~T();
  give_to_store(object, sizeof(T));
}

/// A vector that may grow after the runtime is sealed.
template <class T>
using stored_vector = std::vector<T, heap_allocator<T, true>>;

} // namespace sheath::runtime
