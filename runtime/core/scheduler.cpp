#include "core/scheduler.hpp"

#include "core/exit.hpp"
#include "core/heap.hpp"
#include "core/task_graph.hpp"
#include "cpu/execute.hpp"
#include "cpu/workspace.hpp"
#include "pipes/threads.hpp"

#include <cstdlib>
#include <cstring>

namespace sheath::runtime::scheduler {
namespace {

constexpr std::size_t capacity = 4096;

/// Slots are constructed at their first use, so that a program touches only the pages it needs.
alignas(task) unsigned char pool[capacity][sizeof(task)];

template <class Condition>
void work_until(held_lock &lock, Condition holds) {
  while (!holds()) {
    task *useful = state.computing.first;
    while (useful != nullptr && !useful->needed)
      useful = useful->in_ready.next;
    if (useful != nullptr && cpu::has_workspace()) {
      compute(*useful, lock);
      continue;
    }
    const std::uint32_t seen = state.progressed.count();
    ++state.sleepers;
    lock.unlock();
    state.progressed.wait(seen);
    lock.lock();
  }
}

bool has_task_up_to(const queue &of, std::uint64_t serial) {
  return of.tasks.first != nullptr && of.tasks.first->serial <= serial;
}

status configure() {
  if (state.configured)
    return status::success;
  int mode = -1;
  SHEATH_TRY(read_setting("SHEATH_CPU_QUEUE", {"eager", "deferred"}, mode));
  state.deferred = mode == 1;
  state.configured = true;
  std::atexit(drain_at_exit);
  return status::success;
}

task &take_slot(held_lock &lock) {
  if (state.free_slots == nullptr && state.slots_used < capacity)
    return *new (pool[state.slots_used++]) task;
  work_until(lock, [] {
    // Anew after each task, because another submitter may have taken the slot that it left.
    for (queue *each = state.queues; each != nullptr && state.free_slots == nullptr; each = each->next)
      if (each->tasks.first != nullptr)
        need(*each->tasks.first);
    return state.free_slots != nullptr;
  });
  return *std::exchange(state.free_slots, state.free_slots->next_visited);
}

void add_edge(task &earlier, task &later) {
  edge &added = later.waits_for[later.edge_count++];
  added = {&earlier, &later, earlier.followers};
  earlier.followers = &added;
  ++later.obstacles;
}

void fill_slot(task &slot, queue &owner, const command &work) {
  slot.owner = &owner;
  slot.work = work;
  if (work.payload_size != 0)
    slot.work.payload = std::memcpy(slot.payload, work.payload, work.payload_size);
  if (work.times != nullptr)
    retain(*work.times);
  slot.edge_count = 0;
  slot.followers = nullptr;
  slot.obstacles = state.deferred ? 2 : 1; // one until all its edges are there
  slot.needed = slot.started = false;
  slot.parts = cpu::count_parts(work);
  slot.division.reset(slot.parts, state.workers + 1);
  slot.serial.store(++state.serial, std::memory_order_release);
}

/// The runtime's own tasks stand for what they wait for.
void add_waits(const task &of, std::span<event> found, std::size_t &count) {
  for (const edge &before : std::span(of.waits_for, of.edge_count)) {
    task *earlier = before.earlier;
    if (earlier != nullptr && earlier->owner == &state.internal)
      add_waits(*earlier, found, count);
    else if (earlier != nullptr && count++ < found.size())
      found[count - 1] = {earlier->owner, earlier, earlier->serial};
  }
}

} // namespace

status open(device &on, bool in_order, queue *&opened) {
  held_lock lock(state.lock);
  SHEATH_TRY(configure());
  if (on.info.kind == backend::cpu)
    SHEATH_TRY(start_workers(on.info.compute_units));
  if (on.info.kind == backend::cpu && pipes::prepare != nullptr)
    SHEATH_TRY(pipes::prepare(on.info.compute_units));

  opened = state.queues;
  while (opened != nullptr && (opened->open || opened->home != &on || opened->tasks.first != nullptr))
    opened = opened->next;
  if (opened == nullptr) {
    lock.unlock(); // a driver that is short of memory makes the quarantine ask about tasks
    stream *direct = nullptr;
    SHEATH_TRY(on.open_stream(direct));
    opened = new (take_from_heap(sizeof(queue))) queue{.home = &on, .direct = direct};
    lock.lock();
    opened->next = std::exchange(state.queues, opened);
  }
  opened->in_order = in_order;
  opened->open = true;
  if (opened->direct != nullptr)
    opened->direct->is_lent = false;
  return status::success;
}

void close(queue &closed) {
  const std::scoped_lock lock(state.lock);
  closed.open = false;
}

queue &internal_queue() { return state.internal; }

queue *first_queue() {
  const std::scoped_lock lock(state.lock);
  return state.queues;
}

status add(queue &to, const command &work, const dependencies &after, event &added) {
  held_lock lock(state.lock);
  if (&to == &state.internal && work.kind == command_kind::nothing)
    SHEATH_TRY(start_workers(1)); // a program that has only GPU queues has none yet
  task &slot = take_slot(lock);
  fill_slot(slot, to, work);
  for (const event &each : std::span(after.list, after.count))
    if (!has_finished(each))
      add_edge(*each.scheduled, slot);
  if (to.in_order && to.tasks.last != nullptr)
    add_edge(*to.tasks.last, slot);
  to.tasks.push_back(slot);
  ++to.task_count;
  state.closed_gates += work.kind == command_kind::gate;
  added = {&to, &slot, state.serial};
  if (work.hand_over != nullptr) // not deferred: another kernel may wait for it at a pipe
    need(slot);
  remove_obstacle(slot);
  return status::success;
}

void take_back(std::span<task *const> handed_over, status outcome) {
  const std::scoped_lock lock(state.lock);
  for (task *each : handed_over)
    finish(*each, outcome);
}

standstill observe() {
  const std::scoped_lock lock(state.lock);
  standstill seen{.changes = state.serial + state.progressed.count(), .waiting_threads = state.sleepers};
  for (const queue *owner = state.queues; owner != nullptr; owner = owner->next) {
    for (const task *each = owner->tasks.first; each != nullptr; each = each->in_queue.next) {
      if (each->obstacles != 0 || each->work.kind == command_kind::gate)
        continue;
      if (each->work.hand_over != nullptr)
        ++seen.handed_over;
      else if (each->work.kind == command_kind::host_task && each->started)
        ++seen.host_tasks;
      else
        seen.is_busy = true;
    }
  }
  return seen;
}

void wait(event scheduled) {
  if (has_finished(scheduled))
    return;
  held_lock lock(state.lock);
  if (!has_finished(scheduled))
    need(*scheduled.scheduled);
  work_until(lock, [&] { return has_finished(scheduled); });
}

void wait(queue &on) {
  if (on.task_count.load() == 0)
    return;
  held_lock lock(state.lock);
  need_all(on);
  work_until(lock, [&, last = state.serial] { return !has_task_up_to(on, last); });
}

void wait_until_started(event gate) {
  held_lock lock(state.lock);
  need(*gate.scheduled);
  work_until(lock, [&] { return gate.scheduled->started; });
}

void finish_gate(event gate) {
  const std::scoped_lock lock(state.lock);
  --state.closed_gates;
  finish(*gate.scheduled);
}

progress poll(event scheduled) {
  const std::scoped_lock lock(state.lock);
  if (has_finished(scheduled))
    return progress::complete;
  need(*scheduled.scheduled);
  return scheduled.scheduled->started ? progress::running : progress::submitted;
}

std::size_t list_waits(event scheduled, std::span<event> found) {
  const std::scoped_lock lock(state.lock);
  std::size_t count = 0;
  if (!has_finished(scheduled))
    add_waits(*scheduled.scheduled, found, count);
  return count;
}

event last_task(queue &of) {
  const std::scoped_lock lock(state.lock);
  return of.tasks.last != nullptr ? event{&of, of.tasks.last, of.tasks.last->serial} : event{};
}

status take_failure(queue &of) {
  if (of.failure.load() == status::success)
    return status::success;
  const std::scoped_lock lock(state.lock);
  return fail(of.failure.exchange(status::success), "%s", of.failure_message);
}

std::uint64_t last_serial() {
  const std::scoped_lock lock(state.lock);
  return state.serial;
}

bool finished_up_to(std::uint64_t serial) {
  const std::scoped_lock lock(state.lock);
  for (const queue *each = state.queues; each != nullptr; each = each->next)
    if (has_task_up_to(*each, serial))
      return false;
  return true;
}

bool defers() {
  const std::scoped_lock lock(state.lock);
  return state.deferred;
}

} // namespace sheath::runtime::scheduler
