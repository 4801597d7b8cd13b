// Graphs that are built node by node.
// Provides: nodes
#ifndef SHEATH_GRAPH_NODES_HPP
#define SHEATH_GRAPH_NODES_HPP

#include "arrays.hpp"
#include "graphs.hpp"
#include "kernel_pointers.hpp"
#include "streams.hpp"
#include "timing.hpp"

/// The descriptions keep the names of the fields that the original code sets.
namespace sheath::nodes {

using graphs::executable, graphs::graph, graphs::node;

struct kernel_description {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams;
  void **extra;
};

struct fill_description {
  void *dst;
  std::size_t pitch;
  unsigned value, elementSize;
  std::size_t width, height;
};

struct host_description {
  host_function fn;
  void *userData;
};

/// What a node does. It has no command if its description is not valid.
struct work {
  graphs::node_kind kind;
  graphs::command run;
};

inline work kernel(const kernel_description *wanted) {
  const sycl::nd_range<3> shape = geometry(wanted->gridDim, wanted->blockDim);
  const auto submit = wanted->extra != nullptr ? nullptr : portable::bind_kernel(wanted->func, wanted->kernelParams);
  if (submit == nullptr || shape.get_global_range().size() == 0)
    return {};
  return {graphs::kernel_node, [=, bytes = wanted->sharedMemBytes](sycl::queue &to) { submit({to, shape, bytes}); }};
}

inline work copy(const arrays::box_copy *wanted) {
  const arrays::box whole = arrays::box_of(*wanted);
  return whole.is_valid() ? work{graphs::copy_node, whole} : work{};
}

inline work copy(void *target, const void *source, std::size_t bytes) {
  return {graphs::copy_node, [=](sycl::queue &to) { portable::start_copy(to, target, source, bytes); }};
}

inline work fill(const fill_description *wanted) {
  const std::size_t size = wanted->elementSize;
  if (size != 1 && size != 2 && size != 4)
    return {};
  return {graphs::fill_node, [size, all = *wanted](sycl::queue &to) {
            for (std::size_t row = 0; row < all.height; ++row) {
              void *const start = byte_at(all.dst, row * all.pitch);
              if (size == 1 || all.value == 0)
                to.memset(start, int(all.value), all.width * size);
              else if (size == 2)
                to.fill(start, static_cast<unsigned short>(all.value), all.width);
              else
                to.fill(start, all.value, all.width);
            }
          }};
}

inline work host(const host_description *wanted) {
  return {graphs::host_node,
          [call = *wanted](sycl::queue &to) { portable::start_host_call(to, call.fn, call.userData); }};
}

inline work child(graph whole) { return {graphs::child_node, graphs::all_of(graphs::steps_of(*whole))}; }

inline work nothing() {
  return {graphs::empty_node, [](sycl::queue &) {}};
}

inline work record(marker point) {
  return {graphs::record_node, [=](sycl::queue &to) { point->record_in(to); }};
}

inline work follow(marker point) {
  return {graphs::follow_node, [=](sycl::queue &to) { portable::pass_after(to, point->latest().passed); }};
}

inline error_code add(node *made, graph whole, const node *after, std::size_t count, work wanted) {
  if (whole == nullptr || wanted.run == nullptr)
    return portable::failed(invalid_value);
  whole->nodes.push_back({wanted.kind, std::move(wanted.run), {after, after + count}});
  *made = &whole->nodes.back();
  return success;
}

inline error_code connect(graph /*whole*/, const node *from, const node *to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    to[i]->after.push_back(from[i]);
  return success;
}

inline error_code change(node one, work wanted) {
  if (wanted.run == nullptr || wanted.kind != one->kind)
    return portable::failed(invalid_value);
  one->run = std::move(wanted.run);
  return success;
}

template <class Edit>
error_code edit_step(executable ready, node one, Edit edit) {
  const std::lock_guard<std::mutex> guard(ready->lock);
  for (graphs::step &each : ready->steps)
    if (each.origin == one && edit(each))
      return success;
  return portable::failed(invalid_value);
}

/// Leaves the graph itself as it is.
inline error_code change(executable ready, node one, work wanted) {
  return edit_step(ready, one, [&](graphs::step &found) {
    return wanted.run != nullptr && wanted.kind == found.kind && (found.run = std::move(wanted.run), true);
  });
}

inline error_code enable(executable ready, node one, unsigned is_enabled) {
  return edit_step(ready, one, [&](graphs::step &found) { return found.is_enabled = is_enabled != 0, true; });
}

} // namespace sheath::nodes

#endif
