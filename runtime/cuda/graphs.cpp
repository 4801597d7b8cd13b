// Batches as CUDA graphs.
#include "cuda/commands.hpp"
#include "cuda/stream.hpp"

#include <vector>

namespace sheath::runtime::cuda {
namespace {

constexpr const char *building = "making a graph";

struct graph {
  handle description = nullptr;
  handle executable = nullptr;
  std::vector<handle> nodes; ///< the last one of each command
};

status capture(const gpu &on, handle native, std::span<const command> run, std::vector<handle> &nodes) {
  for (const command &each : run) {
    int state = 0;
    const handle *last = nullptr;
    std::size_t count = 0;
    SHEATH_TRY(enqueue(on, native, each));
    SHEATH_TRY(check(driver.capture_info(native, &state, nullptr, nullptr, &last, &count), building));
    nodes.push_back(count == 1 ? *last : nullptr);
  }
  return status::success;
}

status build(const gpu &on, handle native, std::span<const command> run, graph &built) {
  SHEATH_TRY(check(driver.begin_capture(native, capture_relaxed), building));
  const status captured = capture(on, native, run, built.nodes);
  const result ended = driver.end_capture(native, &built.description);
  SHEATH_TRY(captured);
  SHEATH_TRY(check(ended, building));
  return check(driver.instantiate_graph(&built.executable, built.description, 0), building);
}

} // namespace

bool gpu_stream::can_batch(const command &work) { return is_fully_asynchronous(work); }

status gpu_stream::make_batch(std::span<const command> run, void *&batch) {
  SHEATH_TRY(home_.enter());
  const std::scoped_lock lock(lock_);
  if (capturing_ == nullptr)
    SHEATH_TRY(check(driver.create_stream(&capturing_, stream_non_blocking), building));
  auto *made = new (std::nothrow) graph;
  if (made == nullptr)
    return fail(status::memory_allocation, "no memory for a graph");
  const status outcome = build(home_, capturing_, run, *made);
  if (outcome == status::success)
    batch = made;
  else
    release_batch(made);
  return outcome;
}

status gpu_stream::update_batch(void *batch, std::size_t index, const command &launch) {
  const graph &changed = *static_cast<graph *>(batch);
  const launch_slice whole(home_, launch, 0, 0);
  SHEATH_TRY(home_.enter());
  return check(driver.set_node(changed.executable, changed.nodes[index], &whole.parameters), "updating a graph");
}

status gpu_stream::issue_batch(void *batch) {
  SHEATH_TRY(home_.enter());
  const std::scoped_lock lock(lock_);
  SHEATH_TRY(check(driver.launch_graph(static_cast<graph *>(batch)->executable, native_), "launching a graph"));
  std::uint64_t ticket = 0;
  return count_issued(ticket);
}

void gpu_stream::release_batch(void *batch) {
  const auto *gone = static_cast<graph *>(batch);
  if (gone->executable != nullptr)
    (void)driver.destroy_executable(gone->executable); // the driver keeps it until its launches have finished
  if (gone->description != nullptr)
    (void)driver.destroy_graph(gone->description);
  delete gone;
}

} // namespace sheath::runtime::cuda
