// Batches as CUDA graphs.
#include "cuda/commands.hpp"
#include "cuda/ordering.hpp"
#include "cuda/stream.hpp"

namespace sheath::runtime::cuda {
namespace {

constexpr const char *building = "making a graph";

struct graph {
  handle description = nullptr;
  handle executable = nullptr;
  stored_vector<handle> nodes;         ///< the last one of each command
  stored_vector<footprint> footprints; ///< from which their order was made; empty if it is the queue's
  footprint updated;                   ///< kept for its capacity
};

status follow_nodes(handle native, stored_vector<handle> nodes) {
  return check(driver.set_capture_dependencies(native, nodes.data(), nodes.size(), replace_dependencies), building);
}

bool is_on_other_gpu(const gpu &own, const void *pointer) {
  allocation found{};
  return find_allocation(pointer, found) && found.kind == memory_kind::device && found.home != &own;
}

status add_node(const gpu &on, handle native, const command &work, graph &built) {
  bool taken = false;
  if (on.maps_in_place && !is_on_other_gpu(on, work.target) && !is_on_other_gpu(on, work.source))
    SHEATH_TRY(on.transfers.enqueue(native, work, taken));
  if (!taken)
    SHEATH_TRY(enqueue(on, native, work));

  int state = 0;
  const handle *last = nullptr;
  std::size_t count = 0;
  SHEATH_TRY(check(driver.capture_info(native, &state, nullptr, nullptr, &last, &count), building));
  if (count != 1)
    return fail(status::runtime, "CUDA failed while %s: a command has no last node", building);
  built.nodes.push_back(*last);
  return status::success;
}

status capture_in_order(const gpu &on, handle native, std::span<const command> run, graph &built) {
  for (const command &each : run)
    SHEATH_TRY(add_node(on, native, each, built));
  return status::success;
}

status capture_side_by_side(const gpu &on, handle native, std::span<const command> run, graph &built) {
  for (const command &each : run)
    find_footprint(each, built.footprints.emplace_back());
  const stored_vector<stored_vector<std::size_t>> order = order_of(built.footprints);
  stored_vector<handle> unfollowed;
  for (std::size_t index = 0; index < run.size(); ++index) {
    stored_vector<handle> before;
    for (const std::size_t earlier : order[index]) {
      before.push_back(built.nodes[earlier]);
      std::erase(unfollowed, built.nodes[earlier]);
    }
    SHEATH_TRY(follow_nodes(native, std::move(before)));
    SHEATH_TRY(add_node(on, native, run[index], built));
    unfollowed.push_back(built.nodes.back());
  }
  return follow_nodes(native, std::move(unfollowed));
}

status build(const gpu &on, handle native, std::span<const command> run, bool may_overlap, graph &built) {
  SHEATH_TRY(check(driver.begin_capture(native, capture_relaxed), building));
  const status captured = (may_overlap ? capture_side_by_side : capture_in_order)(on, native, run, built);
  const result ended = driver.end_capture(native, &built.description);
  SHEATH_TRY(captured);
  SHEATH_TRY(check(ended, building));
  return check(driver.instantiate_graph(&built.executable, built.description, 0), building);
}

} // namespace

bool gpu_stream::can_batch(const command &work) { return is_fully_asynchronous(work); }

status gpu_stream::open_capturing() {
  return check(capturing_ != nullptr ? ok : driver.create_stream(&capturing_, stream_non_blocking), building);
}

status gpu_stream::make_batch(std::span<const command> run, bool may_overlap, void *&batch) {
  SHEATH_TRY(home_.enter());
  for (const command &each : run)
    if (each.kind != command_kind::launch)
      home_.load_transfers();
  const std::scoped_lock lock(lock_);
  SHEATH_TRY(open_capturing());
  auto *made = make_stored<graph>();
  const status outcome = build(home_, capturing_, run, may_overlap, *made);
  if (outcome == status::success)
    batch = made;
  else
    release_batch(made);
  return outcome;
}

status gpu_stream::update_batch(void *batch, std::size_t index, const command &launch, bool &fits) {
  graph &changed = *static_cast<graph *>(batch);
  if (!changed.footprints.empty())
    find_footprint(launch, changed.updated);
  fits = changed.footprints.empty() || changed.updated == changed.footprints[index];
  if (!fits)
    return status::success;
  const launch_slice whole(home_, launch, 0, 0);
  SHEATH_TRY(home_.enter());
  return check(driver.set_node(changed.executable, changed.nodes[index], &whole.parameters), "updating a graph");
}

status gpu_stream::issue_batch(void *batch) {
  SHEATH_TRY(home_.enter());
  const std::scoped_lock lock(lock_);
  SHEATH_TRY(check(driver.launch_graph(static_cast<graph *>(batch)->executable, native_.load()), "launching a graph"));
  std::uint64_t ticket = 0;
  return count_issued(ticket);
}

void gpu_stream::release_batch(void *batch) {
  auto *gone = static_cast<graph *>(batch);
  if (gone->executable != nullptr)
    (void)driver.destroy_executable(gone->executable); // the driver keeps it until its launches have finished
  if (gone->description != nullptr)
    (void)driver.destroy_graph(gone->description);
  destroy_stored(gone);
}

} // namespace sheath::runtime::cuda
