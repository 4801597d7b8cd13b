// Submitting and waiting. A command goes straight to its device's stream if it can, and to the scheduler otherwise.
#include "core/deadline.hpp"
#include "core/lanes.hpp"
#include "core/recording.hpp"
#include "core/scheduler.hpp"
#include "guards/guards.hpp"

namespace sheath::runtime {
namespace {

std::span<const event> events_of(const dependencies &all) { return {all.list, all.count}; }

/// The newest command of a queue, which an in-order queue finishes last.
event newest_command(queue &of) {
  const event scheduled = scheduler::last_task(of);
  return scheduled.owner != nullptr || of.direct == nullptr ? scheduled : event{&of, nullptr, of.direct->issued};
}

/// A recorded command has no number of its own, so its event stands for all that its queue has been given.
status resolve(event &which) {
  SHEATH_TRY(flush_recording());
  if (which.serial == recorded_serial)
    which = newest_command(*which.owner);
  return status::success;
}

/// The scheduler knows only its own tasks, so a command on a stream gets a task that waits for it.
status as_scheduled(event &which) {
  if (which.scheduled != nullptr)
    return status::success;
  command await{};
  await.kind = command_kind::await;
  await.target = which.owner->direct;
  await.bytes = which.serial;
  return scheduler::add(scheduler::internal_queue(), await, {}, which);
}

status schedule(queue &to, const command &work, const dependencies &after, event &submitted) {
  const timed_wait limit("the wait for room in a full queue");
  dependencies scheduled;
  for (event each : events_of(after)) {
    if (has_finished(each))
      continue;
    SHEATH_TRY(as_scheduled(each));
    scheduled.list[scheduled.count++] = each;
  }
  return scheduler::add(to, work, scheduled, submitted);
}

bool can_go_direct(const queue &to, const command &work, const dependencies &after) {
  if (to.direct == nullptr || work.kind == command_kind::host_task || (to.in_order && to.task_count.load() != 0))
    return false;
  for (const event &each : events_of(after))
    if (!has_finished(each) && (each.scheduled != nullptr || each.owner->direct->family != to.direct->family))
      return false;
  return true;
}

status issue(queue &to, const command &work, const dependencies &after, event &submitted) {
  const timed_wait limit("a command that waits for the device");
  for (const event &each : events_of(after))
    if (each.owner != &to && !has_finished(each))
      SHEATH_TRY(to.direct->follow(*each.owner->direct, each.serial));
  submitted = {&to, nullptr, 0};
  SHEATH_TRY(to.direct->issue(work, submitted.serial));
  if (work.kind == command_kind::native_launch)
    work.call(work.target);
  return status::success;
}

/// A command may have waited for the runtime's own tasks, and for kernels of any device, so a wait asks them all.
status take_other_failures() {
  SHEATH_TRY(scheduler::take_failure(scheduler::internal_queue()));
  for (std::size_t index = 0; index < used_devices.count; ++index)
    SHEATH_TRY(guards::take_failure(*used_devices.each[index]));
  return status::success;
}

status send(queue &to, const command &work, const dependencies &after, event &submitted) {
  if (work.kind == command_kind::host_task)
    refuse_if_sealed("a host task");
  const bool direct = can_go_direct(to, work, after);
  if (direct && after.count == 0 && record(to, work)) {
    submitted = {&to, nullptr, recorded_serial};
    return status::success;
  }
  SHEATH_TRY(flush_recording());
  if (direct)
    return issue(choose_lane(to, after), work, after, submitted);
  if (to.direct == nullptr || !to.in_order || work.kind != command_kind::host_task)
    return schedule(to, work, after, submitted);

  dependencies with_stream = after; // the stream orders what goes to it, but not a host task
  SHEATH_TRY(to.direct->count_native_work());
  SHEATH_TRY(depend(with_stream, nullptr, {&to, nullptr, to.direct->issued}));
  return schedule(to, work, with_stream, submitted);
}

} // namespace

status depend(dependencies &all, queue *user, event on) noexcept {
  if (on.owner == nullptr || (on.owner == user && user->in_order))
    return status::success;
  SHEATH_TRY(resolve(on));
  if (has_finished(on))
    return status::success;
  for (event &each : std::span(all.list, all.count)) {
    if (each.owner == on.owner && each.scheduled == on.scheduled) { // one stream, or one slot: the later one counts
      each.serial = each.serial > on.serial ? each.serial : on.serial;
      return status::success;
    }
  }
  if (all.count == dependencies::capacity) {
    event folded{};
    SHEATH_TRY(schedule(scheduler::internal_queue(), command{}, all, folded));
    all.list[0] = folded;
    all.count = 1;
  }
  all.list[all.count++] = on;
  return status::success;
}

status open_queue(device &on, bool in_order, queue *&opened) noexcept {
  refuse_if_sealed("making a queue");
  SHEATH_TRY(read_default_deadline());
  SHEATH_TRY(guards::prepare(on));
  // Loading takes a millisecond, which would otherwise delay the first launch. That launch reports any failure.
  if (on.info.kind == backend::cuda && !std::ranges::count(std::span(used_devices.each, used_devices.count), &on))
    (void)on.prepare({__start_sheath_images, __stop_sheath_images});
  SHEATH_TRY(used_devices.add(on));
  return scheduler::open(on, in_order, opened);
}

backend backend_of(event of) noexcept {
  device *home = of.owner != nullptr ? of.owner->home : nullptr;
  return home != nullptr || default_device(home) == status::success ? home->info.kind : backend::cpu;
}

status submit(queue &to, const command &work, const dependencies &after, event &submitted) noexcept {
  if (work.kind != command_kind::launch || work.code->code->guarded == nullptr)
    return send(to, work, after, submitted);
  if (work.code->code->guarded->required != nullptr)
    SHEATH_TRY(guards::check_requirements(work));
  const guards::guarded_launch guarded(*to.home, work);
  SHEATH_TRY(to.home->load_chosen_variant(guarded.work));
  return send(to, guarded.work, after, submitted);
}

status follow(queue &later, queue &earlier, event &followed) noexcept {
  SHEATH_TRY(flush_recording());
  const event newest = newest_command(earlier);
  if (has_finished(newest) || (newest.scheduled == followed.scheduled && newest.serial == followed.serial))
    return status::success;
  event passed{};
  SHEATH_TRY(send(later, command{}, {{newest}, 1}, passed));
  followed = newest;
  return status::success;
}

status wait(queue &on) noexcept {
  SHEATH_TRY(flush_recording());
  const timed_wait limit("a wait for a queue");
  scheduler::wait(on);
  SHEATH_TRY(scheduler::take_failure(on));
  if (on.direct != nullptr)
    SHEATH_TRY(on.direct->wait_for_all());
  for (queue *lane : lanes_of(on))
    SHEATH_TRY(lane->direct->wait(lane->direct->issued));
  return take_other_failures();
}

status wait(event on) noexcept {
  if (on.owner == nullptr)
    return status::success;
  SHEATH_TRY(resolve(on));
  const timed_wait limit("a wait for an event");
  if (on.scheduled != nullptr)
    scheduler::wait(on);
  SHEATH_TRY(on.scheduled != nullptr ? scheduler::take_failure(*on.owner) : on.owner->direct->wait(on.serial));
  return take_other_failures();
}

status poll(event of, progress &state) noexcept {
  state = progress::complete;
  if (of.owner == nullptr)
    return status::success;
  SHEATH_TRY(resolve(of));
  if (of.scheduled != nullptr) {
    state = scheduler::poll(of);
  } else {
    bool finished = false;
    SHEATH_TRY(of.owner->direct->poll(of.serial, finished));
    state = finished ? progress::complete : progress::submitted;
  }
  return state == progress::complete ? take_other_failures() : status::success;
}

status poll(queue &of, progress &state) noexcept {
  SHEATH_TRY(flush_recording());
  SHEATH_TRY(poll(newest_command(of), state));
  for (queue *lane : lanes_of(of))
    if (state == progress::complete)
      SHEATH_TRY(poll(newest_command(*lane), state));
  return status::success;
}

std::size_t list_waits(event of, event *found, std::size_t room) noexcept {
  return of.scheduled != nullptr ? scheduler::list_waits(of, {found, room}) : 0;
}

event running_host_task() noexcept { return scheduler::running_task(); }

bool finishes_before(event earlier, event later) noexcept {
  if (has_finished(earlier))
    return true;
  const bool on_one_stream = earlier.scheduled == nullptr && later.scheduled == nullptr;
  return earlier.owner == later.owner && (on_one_stream || earlier.owner->in_order);
}

status close_gate(const dependencies &after, event &gate) noexcept {
  // A copy to the host has mostly finished by now, and to know that saves waking a thread that waits for its stream.
  bool finished = false;
  for (const event &each : events_of(after))
    if (each.scheduled == nullptr && !has_finished(each))
      (void)each.owner->direct->poll(each.serial, finished); // the wait reports a failure
  command work{};
  work.kind = command_kind::gate;
  return schedule(scheduler::internal_queue(), work, after, gate);
}

status wait_at_gate(event gate) noexcept {
  const timed_wait limit("a wait for a buffer");
  scheduler::wait_until_started(gate);
  return take_other_failures();
}

void open_gate(event gate) noexcept { scheduler::finish_gate(gate); }

} // namespace sheath::runtime
