// Recorded sequences. The program submits its commands on every run, and they are compared with those of the run
// before. So a batch is only ever replayed in place of the very commands that it holds.
#include "core/recording.hpp"

#include "core/deadline.hpp"
#include "core/heap.hpp"

#include <cstring>
#include <utility>

namespace sheath::runtime {
namespace {

/// A loop of unknown length must neither grow a recording for ever, nor keep the device idle.
constexpr std::size_t max_batch = 512;
constexpr std::size_t max_segments = 256;
/// A copy this long, if nothing is before it, is best begun at once: it hides the sending of the commands after it.
constexpr std::size_t long_copy = 256 << 10;
/// A batch that must be updated for each run gains little, so only a long loop pays for making it.
constexpr std::size_t changing_runs_before_a_batch = 64;

/// The commands between two points at which the host needs them to have been sent.
struct segment {
  stored_vector<command> commands;
  stored_vector<stored_vector<unsigned char>> payloads;
  stored_vector<bool> stale; ///< for each command, whether the batch has other arguments for it
  void *batch = nullptr;
  bool may_overlap = true; ///< until its kernels are seen to swap buffers
  std::uint64_t epoch = 0; ///< of the memory, when it was last sent
  std::size_t changing_runs = 0;
};

/// Whether a batch that holds one can be made to hold the other.
bool same_form(const command &a, const command &b) {
  if (a.kind != b.kind || a.payload_size != b.payload_size)
    return false;
  if (a.kind == command_kind::launch)
    return a.code == b.code;
  return a.target == b.target && a.source == b.source && a.bytes == b.bytes &&
         (a.payload_size == 0 || std::memcmp(a.payload, b.payload, a.payload_size) == 0);
}

/// Compares field by field, because a closure's padding holds anything.
bool same_launch(const command &a, const command &b) {
  for (const abi::argument &field : std::span(a.code->code->arguments, a.code->code->argument_count))
    if (std::memcmp(static_cast<const char *>(a.payload) + field.offset,
                    static_cast<const char *>(b.payload) + field.offset, field.size) != 0)
      return false;
  const abi::guards *guarded = a.code->code->guarded;
  if (const std::size_t appended = guarded != nullptr ? guarded->header_offset : 0;
      appended != 0 && std::memcmp(static_cast<const char *>(a.payload) + appended,
                                   static_cast<const char *>(b.payload) + appended, a.payload_size - appended) != 0)
    return false;
  return a.is_fast == b.is_fast && a.is_tolerable == b.is_tolerable && a.local_bytes == b.local_bytes &&
         std::memcmp(&a.shape, &b.shape, sizeof a.shape) == 0;
}

} // namespace

struct recording {
  queue *on = nullptr;
  stored_vector<segment> segments;
  std::size_t current = 0; ///< the segment being filled
  std::size_t held = 0;    ///< commands in it so far
  bool repeats = true;     ///< whether they have the form that they had last time
  bool changes = false;    ///< whether any has other arguments

  void hold(const command &work);
  status flush();
  status send_batch(segment &run) const;
  void drop_batch(segment &run) const;
  void forget();
};

namespace {

thread_local recording *active = nullptr;

/// If not, commands are sent one by one, which takes no memory.
bool may_grow() { return !is_sealed() || store_has_room(); }

} // namespace

void recording::hold(const command &work) {
  if (current == segments.size())
    segments.emplace_back();
  segment &run = segments[current];
  const std::size_t index = held++;
  if (index == run.commands.size())
    run.commands.emplace_back();
  if (index == run.payloads.size()) {
    run.payloads.emplace_back();
    run.stale.push_back(false);
  }

  if (!same_form(run.commands[index], work))
    repeats = false;
  else if (work.kind != command_kind::launch || same_launch(run.commands[index], work))
    return;
  const auto *bytes = static_cast<const unsigned char *>(work.payload);
  run.payloads[index].assign(bytes, bytes + work.payload_size);
  run.commands[index] = work;
  run.commands[index].payload = run.payloads[index].data();
  run.stale[index] = changes = true;
}

status recording::send_batch(segment &run) const {
  for (std::size_t index = 0; index < run.commands.size() && run.batch != nullptr; ++index) {
    bool fits = true;
    if (run.stale[index])
      SHEATH_TRY(on->direct->batches->update_batch(run.batch, index, run.commands[index], fits));
    if (!fits) {
      drop_batch(run);
      run.may_overlap = false;
    }
  }
  if (run.batch == nullptr)
    SHEATH_TRY(on->direct->batches->make_batch(run.commands, run.may_overlap, run.batch));
  run.stale.assign(run.stale.size(), false);
  return on->direct->batches->issue_batch(run.batch);
}

status recording::flush() {
  if (held == 0)
    return status::success;
  const timed_wait limit("sending a recorded sequence", driver_allowance);
  segment &run = segments[current++];
  const std::uint64_t epoch = memory_epoch;
  const bool repeated = repeats && held == run.commands.size() && run.epoch == epoch;
  run.commands.resize(held);
  run.epoch = epoch;
  const bool has_changed = std::exchange(changes, false);
  held = 0;
  repeats = true;
  if (repeated && (run.batch != nullptr || !has_changed || ++run.changing_runs >= changing_runs_before_a_batch))
    return send_batch(run);

  drop_batch(run);
  std::uint64_t ticket = 0;
  for (const command &each : run.commands)
    SHEATH_TRY(on->direct->issue(each, ticket));
  return status::success;
}

void recording::drop_batch(segment &run) const {
  if (run.batch != nullptr)
    on->direct->batches->release_batch(run.batch);
  run.batch = nullptr;
}

void recording::forget() {
  for (segment &run : segments)
    drop_batch(run);
  segments.clear();
}

bool record(queue &to, const command &work) {
  if (active == nullptr || active->on != &to || active->held == max_batch || active->current == max_segments ||
      work.times != nullptr || to.direct->is_lent || !may_grow() || !to.direct->batches->can_batch(work))
    return false;
  if (active->held == 0 && work.kind == command_kind::copy && work.bytes > long_copy)
    return false;
  active->hold(work);
  return true;
}

status flush_recording() noexcept { return active != nullptr ? active->flush() : status::success; }

status begin_recording(queue &on, recording *&kept, bool &began) noexcept {
  // On the CPU the scheduler's pool is already a list that costs nothing to fill. An inner sequence is part of the outer.
  began = false;
  if (on.direct == nullptr || on.direct->batches == nullptr || !on.in_order || active != nullptr || !may_grow())
    return status::success;
  if (kept == nullptr)
    kept = make_stored<recording>();
  if (kept->on != &on)
    kept->forget();
  kept->on = &on;
  kept->current = 0;
  began = true;
  active = kept;
  return status::success;
}

status end_recording() noexcept { return std::exchange(active, nullptr)->flush(); }

void discard(recording *kept) noexcept {
  if (kept == nullptr)
    return;
  if (active == kept) // the program exits in the middle of a run
    (void)end_recording();
  kept->forget();
  destroy_stored(kept);
}

} // namespace sheath::runtime
