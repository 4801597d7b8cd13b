// Graphs of commands, and streams whose commands go into a graph instead of running.
// Provides: launch enqueue
#ifndef SHEATH_CAPTURE_HPP
#define SHEATH_CAPTURE_HPP

#include "geometry.hpp"
#include "queues.hpp"

#include <functional>
#include <vector>

namespace sheath {
namespace graphs {

/// Holds the values of its arguments, and gives its work to a queue each time that it is called.
using command = std::function<void(sycl::queue &)>;

enum node_kind {
  kernel_node,
  copy_node,
  fill_node,
  host_node,
  child_node,
  empty_node,
  follow_node,
  record_node,
  allocation_node = 10,
  release_node,
};

struct node_state {
  node_kind kind;
  command run;
  std::vector<node_state *> after;
};
using node = node_state *;

struct graph_state {
  std::list<node_state> nodes;
  unsigned long long capture = 0; ///< the number of the capture that made it
  stream origin = nullptr;        ///< where that began
};
using graph = graph_state *;

/// The caller holds the queues' lock.
inline graph capture_of(stream queue) {
  const portable::stream_queue *const found = portable::find_stream(queue);
  return found == nullptr ? nullptr : static_cast<graph>(found->capture);
}

/// Runs the command, or adds it to the stream's capture. There it follows all earlier ones, whatever their stream.
template <class Command>
void run_or_capture(stream queue, node_kind kind, Command run) {
  std::unique_lock<std::mutex> guard(portable::all_queues().lock);
  if (graph open = capture_of(queue)) {
    const std::vector<node> last(open->nodes.empty() ? 0 : 1, open->nodes.empty() ? nullptr : &open->nodes.back());
    open->nodes.push_back({kind, std::move(run), last});
    return;
  }
  guard.unlock();
  run(queue_of(queue));
}

} // namespace graphs

/// Where and how a kernel runs, for code that submits it later than it was written.
struct launch {
  sycl::queue &queue;
  sycl::nd_range<3> shape;
  std::size_t bytes; ///< of dynamic local memory
};

/// Calls `submit` with a `launch` now, or each time that the graph which captures the stream is run.
template <class Submit>
void enqueue(dim3 grid, dim3 block, std::size_t bytes, stream queue, Submit submit) {
  graphs::run_or_capture(queue, graphs::kernel_node, [shape = geometry(grid, block), bytes, submit](sycl::queue &to) {
    submit(launch{to, shape, bytes});
  });
}

} // namespace sheath

#endif
