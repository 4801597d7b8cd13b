#include "core/task_graph.hpp"

#include "core/scheduler.hpp"
#include "cpu/execute.hpp"

#include <algorithm>
#include <cstdio>

namespace sheath::runtime::scheduler {
namespace {

thread_local bool on_runtime_thread = false;
thread_local event running{};
thread_local unsigned worker_number = shares::guest;

void start(task &which) {
  if (!std::exchange(which.started, true) && which.work.times != nullptr && which.work.times->host.start == 0)
    which.work.times->host.start = now();
}

void keep_failure(queue &of, status code) {
  if (code == status::success || of.failure.load() != status::success)
    return;
  std::snprintf(of.failure_message, sizeof of.failure_message, "%s", last_message());
  of.failure.store(code);
}

bool blocks(const task &which) {
  return which.work.kind == command_kind::host_task || which.work.kind == command_kind::await ||
         which.owner->direct != nullptr;
}

void *worker_thread(void *) {
  static std::atomic<unsigned> started{0};
  on_runtime_thread = true;
  worker_number = started++;
  for (;;) {
    const std::uint32_t seen = state.compute_posted.count();
    if (state.can_compute.load()) {
      held_lock lock(state.lock);
      while (state.computing.first != nullptr)
        compute(*state.computing.first, lock);
    } else {
      state.compute_posted.wait(seen);
    }
  }
}

status run_blocking(const task &which) {
  const command &work = which.work;
  if (work.kind == command_kind::host_task) {
    work.call(work.target);
    return status::success;
  }
  if (work.kind == command_kind::await)
    return static_cast<stream *>(work.target)->wait(work.bytes);
  std::uint64_t ticket = 0;
  const status issued = which.owner->direct->issue(work, ticket);
  if (work.kind == command_kind::native_launch)
    work.call(work.target);
  SHEATH_TRY(issued);
  return which.owner->direct->wait(ticket);
}

void *blocking_thread(void *) {
  on_runtime_thread = true;
  held_lock lock(state.lock);
  for (;;) {
    while (state.blocking.first == nullptr) {
      const std::uint32_t seen = state.blocking_posted.count();
      lock.unlock();
      state.blocking_posted.wait(seen);
      lock.lock();
    }
    task &taken = *state.blocking.first;
    state.blocking.erase(taken);
    start(taken);
    running = {taken.owner, &taken, taken.serial};
    lock.unlock();
    const status outcome = run_blocking(taken);
    lock.lock();
    ++state.spare_blocking_threads;
    finish(taken, outcome);
  }
}

void post_blocking(task &ready) {
  state.blocking.push_back(ready);
  // Only a host task may wait for a later task, so any other can wait for a thread instead.
  if (state.spare_blocking_threads > 0 || (is_sealed() && ready.work.kind != command_kind::host_task)) {
    --state.spare_blocking_threads;
    state.blocking_posted.notify();
  } else if (const status started = start_thread("sheath-host", blocking_thread); started != status::success) {
    report_fault({started, last_message()});
  }
}

} // namespace

constinit graph state;

void remove_obstacle(task &from) {
  if (--from.obstacles != 0)
    return;
  if (from.work.kind == command_kind::gate) {
    from.started = true;
  } else if (from.work.hand_over != nullptr) {
    start(from);
    from.work.hand_over(from);
  } else if (blocks(from)) {
    post_blocking(from);
  } else {
    state.computing.push_back(from);
    from.listed = true;
    state.can_compute.store(true);
    state.compute_posted.notify(from.parts);
  }
}

void finish(task &done) {
  if (done.work.times != nullptr) {
    done.work.times->host.end = now();
    release(*done.work.times);
  }
  done.serial.store(0, std::memory_order_release);
  for (edge *each = done.followers; each != nullptr; each = each->next) {
    each->earlier = nullptr;
    remove_obstacle(*each->later);
  }
  done.owner->tasks.erase(done);
  --done.owner->task_count;
  done.next_visited = std::exchange(state.free_slots, &done);
  state.sleepers = 0;
  state.progressed.notify();
}

void need(task &wanted) {
  task *unvisited = nullptr;
  const auto visit = [&](task *each) {
    if (each != nullptr && !std::exchange(each->needed, true))
      each->next_visited = std::exchange(unvisited, each);
  };
  visit(&wanted);
  while (unvisited != nullptr) {
    task &each = *std::exchange(unvisited, unvisited->next_visited);
    for (const edge &before : std::span(each.waits_for, each.edge_count))
      visit(before.earlier);
    if (state.deferred)
      remove_obstacle(each);
  }
}

void compute(task &shared, held_lock &lock) {
  start(shared);
  ++shared.helpers;
  const auto unlist = [&] {
    if (std::exchange(shared.listed, false))
      state.computing.erase(shared);
    state.can_compute.store(state.computing.first != nullptr);
  };
  if (shared.parts <= 1)
    unlist();
  lock.unlock();
  shared.division.take(worker_number,
                       [&](std::uint64_t first, std::uint64_t last) { cpu::execute(shared.work, first, last); });
  lock.lock();
  unlist();
  if (--shared.helpers == 0)
    finish(shared);
}

void finish(task &done, status outcome) {
  if (done.owner != &state.internal || done.followers == nullptr)
    keep_failure(*done.owner, outcome);
  for (edge *each = done.followers; each != nullptr; each = each->next)
    keep_failure(*each->later->owner, outcome);
  finish(done);
}

void need_all(queue &of) {
  for (task *each = of.tasks.first; each != nullptr; each = each->in_queue.next)
    need(*each);
}

/// A thread that waits works too, so one worker fewer than the CPU's threads keeps all of them busy.
status start_workers(unsigned threads) {
  for (; state.workers < std::max(threads, 2U) - 1; ++state.workers)
    SHEATH_TRY(start_thread("sheath-worker", worker_thread));
  return status::success;
}

status start_spare_threads() {
  constexpr int spare = 4;
  const std::scoped_lock lock(state.lock);
  for (; state.spare_blocking_threads < spare; ++state.spare_blocking_threads)
    SHEATH_TRY(start_thread("sheath-host", blocking_thread));
  return start_workers(1);
}

void keep_failure_for_next_wait(status code) {
  const std::scoped_lock lock(state.lock);
  keep_failure(state.internal, code);
}

bool can_drain() {
  const std::scoped_lock lock(state.lock);
  return !on_runtime_thread && state.closed_gates == 0;
}

event running_task() { return running; }

} // namespace sheath::runtime::scheduler
