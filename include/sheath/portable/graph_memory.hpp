// Memory that a graph allocates. It has the same address in every run, so it is kept for as long as the graph is.
// Provides: graph_memory
#ifndef SHEATH_GRAPH_MEMORY_HPP
#define SHEATH_GRAPH_MEMORY_HPP

#include "graph_nodes.hpp"
#include "settings.hpp"

#include <map>
#include <memory>

namespace sheath::graph_memory {

struct description {
  pool_properties poolProps;
  const void *accessDescs;
  std::size_t accessDescCount;
  std::size_t bytesize;
  void *dptr;
};

/// Makes the block one that the program has yet to free, or with a null `block` frees it. Says whether it was one.
inline bool exchange_live(void *address, std::shared_ptr<void> block) {
  static auto *const live = new std::map<void *, std::shared_ptr<void>>;
  std::unique_lock<std::mutex> guard(portable::all_queues().lock);
  const auto old = live->extract(address);
  if (block != nullptr)
    live->emplace(address, std::move(block));
  guard.unlock(); // freeing the old one takes the lock
  return !old.empty();
}

inline nodes::work allocation(void **address, std::size_t bytes) {
  if (malloc_device(address, bytes) != success)
    return {};
  return {graphs::allocation_node, [block = std::shared_ptr<void>(*address, sheath::free)](sycl::queue &) {
            exchange_live(block.get(), block);
          }};
}

inline nodes::work allocation(description *wanted) { return allocation(&wanted->dptr, wanted->bytesize); }

inline error_code free(void *memory) { return exchange_live(memory, nullptr) ? success : sheath::free(memory); }

inline nodes::work release(void *memory) {
  return {graphs::release_node, [=](sycl::queue &) { graph_memory::free(memory); }};
}

template <class T>
error_code allocate_in(T **memory, std::size_t bytes, stream queue) {
  graphs::capture_status status = graphs::not_capturing;
  if (graphs::capture_state(queue, &status); status != graphs::capturing)
    return malloc_device(memory, bytes);
  void *address = nullptr;
  const nodes::work wanted = allocation(&address, bytes);
  *memory = static_cast<T *>(address);
  if (wanted.run == nullptr)
    return out_of_memory;
  graphs::run_or_capture(queue, wanted.kind, wanted.run);
  return success;
}

inline error_code free_in(void *memory, stream queue) {
  graphs::run_or_capture(queue, graphs::release_node, release(memory).run);
  return success;
}

} // namespace sheath::graph_memory

#endif
