// The stand-in driver's streams, events and graphs. Nothing runs until somebody waits for it.
#include "stand_in.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace stand_in {
namespace {

using operation = std::function<void()>;
using time_point = std::chrono::steady_clock::time_point;

/// A node's handle is its position, counted from 1.
struct graph {
  struct node {
    operation run;
    std::vector<std::size_t> after;
  };

  /// Takes the latest nodes first wherever the edges allow it, so that a missing edge shows.
  void run() const {
    std::vector<bool> done(nodes.size() + 1);
    const std::function<void(std::size_t)> visit = [&](std::size_t handle) {
      if (done[handle])
        return;
      done[handle] = true;
      for (const std::size_t earlier : nodes[handle - 1].after)
        visit(earlier);
      nodes[handle - 1].run();
    };
    for (std::size_t handle = nodes.size(); handle > 0; --handle)
      visit(handle);
  }

  std::vector<node> nodes;
};

struct stream {
  result add(operation next) {
    if (capture == nullptr) {
      waiting.push_back(std::move(next));
    } else {
      capture->nodes.push_back({std::move(next), last_nodes});
      last_nodes = {capture->nodes.size()};
    }
    return ok;
  }

  std::size_t end() const { return done + waiting.size(); }

  void run_until(std::size_t position) {
    while (done < position) {
      const operation next = std::move(waiting.front());
      waiting.pop_front();
      ++done;
      next();
    }
  }

  std::deque<operation> waiting;
  std::size_t done = 0;
  graph *capture = nullptr;
  std::vector<std::size_t> last_nodes;
};

struct event {
  stream *in = nullptr;
  std::size_t position = 0;
  std::shared_ptr<time_point> reached;
};

struct kernel_parameters {
  const sheath::abi::kernel *function;
  unsigned groups[3], items[3], shared_bytes;
  void **arguments;
};

/// Their addresses, inverted so that LeakSanitizer notices if the runtime loses one.
[[clang::no_destroy]] std::vector<std::uintptr_t> streams;

struct alignas(sheath::abi::group_memory_alignment) block {
  char bytes[sheath::abi::group_memory_alignment];
};

std::vector<block> blocks_for(std::size_t bytes) { return std::vector<block>(bytes / sizeof(block) + 1); }

operation transfer(const kernel_parameters &given) {
  char *target = *static_cast<char **>(given.arguments[0]);
  const char *source = *static_cast<char **>(given.arguments[1]);
  const unsigned count = std::min(*static_cast<unsigned *>(given.arguments[2]), given.groups[0] * given.items[0]);
  const std::string_view name = given.function->cuda_name;
  if (name == "sheath_fill_words")
    return [=] {
      std::fill_n(reinterpret_cast<std::uint32_t *>(target), count, reinterpret_cast<std::uintptr_t>(source));
    };
  return [=] { std::memmove(target, source, name == "sheath_copy_words" ? count * 4 : count); };
}

operation launch(const kernel_parameters &given) {
  if (given.function->name == nullptr)
    return transfer(given);
  std::vector<block> closure = blocks_for(sheath::abi::payload_size(*given.function));
  std::memcpy(closure.data(), given.arguments[0], sheath::abi::payload_size(*given.function));
  return [=, slice = *static_cast<sheath::abi::cuda_slice *>(given.arguments[1])] {
    const auto &[x, y, z] = given.items;
    const sheath::abi::geometry shape{{given.groups[0], slice.groups[0], slice.groups[1]}, {x, y, z}};
    std::vector<block> local = blocks_for(given.shared_bytes);
    std::vector<block> scratch = blocks_for((x * y * z + 31) * given.function->scratch_per_item);
    for (std::uint64_t layer = 0; layer < given.groups[2]; ++layer) {
      const std::uint64_t row = (slice.first_group[1] + layer) * slice.groups[0] + slice.first_group[0];
      given.function->cpu[0](closure.data(), &shape, row * given.groups[0], (row + given.groups[1]) * given.groups[0],
                             local.data(), scratch.data());
    }
  };
}

template <class Word>
result fill(char *target, std::size_t pitch, Word value, std::size_t width, std::size_t rows, stream *in) {
  const place where = place_of(target, (rows - 1) * pitch + width * sizeof value);
  if (where == place::pageable || where == place::straddling ||
      (reinterpret_cast<std::uintptr_t>(target) | pitch) % sizeof value != 0)
    return invalid_value;
  return in->add([=] {
    for (std::size_t row = 0; row < rows; ++row)
      std::fill_n(reinterpret_cast<Word *>(target + row * pitch), width, value);
  });
}

/// A failure here tells of an earlier one. The object goes all the same, as those of a lost context do.
/// A call that lacks memory has done nothing, and may be made again.
template <class Object>
result destroy(Object *gone, const char *name) {
  const call this_call(name);
  if (this_call.failure != out_of_memory)
    delete gone;
  return this_call.failure;
}

} // namespace

void finish_all_streams() {
  for (const std::uintptr_t hidden : streams) {
    stream &each = *reinterpret_cast<stream *>(~hidden);
    each.run_until(each.end());
  }
}

extern "C" {

STAND_IN_SIMPLE(cuStreamCreate, (stream * *made, unsigned), *made = new stream,
                streams.push_back(~reinterpret_cast<std::uintptr_t>(*made)))
STAND_IN_SIMPLE(cuStreamSynchronize, (stream * which), which->run_until(which->end()))
STAND_IN_SIMPLE(cuStreamWaitEvent, (stream * later, event *first, unsigned),
                later->add([at = *first] { at.in->run_until(at.position); }))
STAND_IN_SIMPLE(cuEventCreate, (event * *made, unsigned), *made = new event)
result cuEventDestroy_v2(event *gone) { return destroy(gone, __func__); }
STAND_IN_SIMPLE(cuEventSynchronize, (event * which), which->in->run_until(which->position))

STAND_IN_SIMPLE(cuMemsetD8Async, (char *to, std::uint8_t value, std::size_t n, stream *in),
                return fill(to, 0, value, n, 1, in))
STAND_IN_SIMPLE(cuMemsetD16Async, (char *to, std::uint16_t value, std::size_t n, stream *in),
                return fill(to, 0, value, n, 1, in))
STAND_IN_SIMPLE(cuMemsetD32Async, (char *to, std::uint32_t value, std::size_t n, stream *in),
                return fill(to, 0, value, n, 1, in))
STAND_IN_SIMPLE(cuMemsetD2D8Async,
                (char *to, std::size_t pitch, std::uint8_t value, std::size_t n, std::size_t rows, stream *in),
                return fill(to, pitch, value, n, rows, in))
STAND_IN_SIMPLE(cuMemsetD2D32Async,
                (char *to, std::size_t pitch, std::uint32_t value, std::size_t n, std::size_t rows, stream *in),
                return fill(to, pitch, value, n, rows, in))

STAND_IN_SIMPLE(cuStreamBeginCapture_v2, (stream * which, int), which->capture = new graph, which->last_nodes.clear())
STAND_IN_SIMPLE(cuStreamUpdateCaptureDependencies, (stream * which, std::size_t *nodes, std::size_t count, unsigned),
                which->last_nodes.assign(nodes, nodes + count))
STAND_IN_SIMPLE(cuStreamEndCapture, (stream * which, graph **made), *made = std::exchange(which->capture, nullptr))
STAND_IN_SIMPLE(cuGraphInstantiateWithFlags, (graph * *made, graph *from, unsigned long long), *made = new graph(*from))
STAND_IN_SIMPLE(cuGraphExecKernelNodeSetParams, (graph * in, std::size_t node, const kernel_parameters *given),
                in->nodes.at(node - 1).run = launch(*given))
STAND_IN_SIMPLE(cuGraphLaunch, (graph * run, stream *in), in->add([launched = *run] { launched.run(); }))
result cuGraphExecDestroy(graph *gone) { return destroy(gone, __func__); }
result cuGraphDestroy(graph *gone) { return destroy(gone, __func__); }

result cuStreamGetCaptureInfo_v2(stream *which, int * /*state*/, void * /*id*/, void * /*graph*/, std::size_t **last,
                                 std::size_t *count) {
  STAND_IN_CALL;
  *last = which->last_nodes.data();
  *count = which->last_nodes.size();
  return ok;
}

/// The caller is about to watch the word, so the stream runs. A device that is going to fail never gets that far.
result cuStreamWriteValue32(stream *in, std::uint32_t *word, std::uint32_t value, unsigned /*flags*/) {
  STAND_IN_CALL;
  in->add([=] { std::atomic_ref(*word).store(value); });
  if (std::getenv("STAND_IN_FAIL") == nullptr)
    in->run_until(in->end());
  return ok;
}

result cuEventRecord(event *which, stream *in) {
  STAND_IN_CALL;
  const auto reached = std::make_shared<time_point>();
  in->add([=] { *reached = std::chrono::steady_clock::now(); });
  *which = {in, in->end(), reached};
  return ok;
}

/// Each query lets the stream take one step.
result cuEventQuery(event *which) {
  STAND_IN_CALL;
  if (which->in->done >= which->position)
    return ok;
  which->in->run_until(which->in->done + 1);
  return not_ready;
}

result cuEventElapsedTime(float *milliseconds, event *from, event *to) {
  STAND_IN_CALL;
  if (from->in->done < from->position || to->in->done < to->position)
    return not_ready;
  *milliseconds = std::chrono::duration<float, std::milli>(*to->reached - *from->reached).count();
  return ok;
}

/// Pageable memory is read at once, and written before the call returns.
result cuMemcpyAsync(char *target, const char *source, std::size_t bytes, stream *in) {
  STAND_IN_CALL;
  const place to = place_of(target, bytes);
  const place from = place_of(source, bytes);
  const bool pageable = to == place::pageable || from == place::pageable;
  if (to == place::straddling || from == place::straddling || (pageable && in->capture != nullptr))
    return invalid_value;
  if (to != place::device && from != place::device)
    std::memmove(target, source, bytes);
  else if (from == place::pageable)
    in->add([=, staged = std::vector(source, source + bytes)] { std::memcpy(target, staged.data(), bytes); });
  else
    in->add([=] { std::memmove(target, source, bytes); });
  if (to == place::pageable)
    in->run_until(in->end());
  return ok;
}

result cuLaunchKernel(const sheath::abi::kernel *function, unsigned gx, unsigned gy, unsigned gz, unsigned x,
                      unsigned y, unsigned z, unsigned shared_bytes, stream *in, void **arguments, void ** /*extra*/) {
  STAND_IN_CALL;
  if (gx == 0 || gy - 1 >= 65535 || gz - 1 >= 65535 || z > 64 || x * y * z - 1 >= 1024 || shared_bytes > 65536)
    return invalid_value;
  return in->add(launch({function, {gx, gy, gz}, {x, y, z}, shared_bytes, arguments}));
}
}

} // namespace stand_in
