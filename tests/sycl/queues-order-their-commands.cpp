// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: on-stand-in %t
// RUN: env SHEATH_CPU_QUEUE=deferred %t
// RUN: env SHEATH_CPU_THREADS=1 %t
// RUN: env SHEATH_CPU_THREADS=8 %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <thread>

namespace {

using sycl::property::queue::in_order;

/// Appends a digit, so the result spells the order of the commands.
sycl::event append(sycl::queue &queue, long *number, int digit, const std::vector<sycl::event> &after = {}) {
  return queue.single_task(after, [=] { *number = *number * 10 + digit; });
}

sycl::event append_on_host(sycl::queue &queue, long *number, int digit, const std::vector<sycl::event> &after = {}) {
  return queue.submit([&](sycl::handler &handler) {
    handler.depends_on(after);
    handler.host_task([=] { *number = *number * 10 + digit; });
  });
}

bool is_complete(const sycl::event &which) {
  return which.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}

void in_order_queues_keep_the_order() {
  sycl::queue queue{in_order()};
  const shared_array<long> number(queue, 1);
  append(queue, number.data, 1);
  append_on_host(queue, number.data, 2);
  append(queue, number.data, 3);
  append_on_host(queue, number.data, 4);
  append(queue, number.data, 5).wait();
  EXPECT(number[0] == 12345 && queue.is_in_order());
}

void events_order_queues_and_devices() {
  sycl::queue first;
  sycl::queue second;
  sycl::queue cpu(sycl::cpu_selector_v);
  long *number = sycl::malloc_host<long>(1, first);
  sycl::event last = first.memset(number, 0, sizeof *number);
  last = append(second, number, 1, {last});
  last = append(cpu, number, 2, {last});
  last = append(first, number, 3, {last, sycl::event()});
  last = append_on_host(second, number, 4, {last});
  last = second.submit([&](sycl::handler &handler) { handler.depends_on(last); });
  last = append(first, number, 5, {last});
  while (!is_complete(last))
    std::this_thread::yield();
  EXPECT(*number == 12345);
  sycl::free(number, first);
}

void a_command_may_wait_for_many() {
  std::vector<sycl::queue> queues(20);
  const shared_array<long> numbers(queues[0], 21);
  std::vector<sycl::event> all;
  all.reserve(20);
  for (int i = 0; i < 20; ++i)
    all.push_back((i % 3 != 0 ? append : append_on_host)(queues[i], &numbers[i], 1, {}));
  const auto add_up = [data = numbers.data] {
    for (int i = 0; i < 20; ++i)
      data[20] += data[i];
  };
  queues[0].single_task(all, add_up).wait();
  EXPECT(numbers[20] == 20);
}

void a_blocked_host_task_holds_back_only_its_followers() {
  sycl::queue queue;
  const shared_array<long> numbers(queue, 2);
  std::atomic<bool> released = false;
  const sycl::event blocked =
      queue.submit([&](sycl::handler &handler) { handler.host_task([&] { released.wait(false); }); });
  const sycl::event follower = append(queue, &numbers[0], 1, {blocked});
  append(queue, &numbers[1], 2).wait();
  append_on_host(queue, &numbers[1], 3).wait();
  EXPECT(numbers[1] == 23 && !is_complete(follower));
  released = true;
  released.notify_one();
  queue.wait();
  EXPECT(numbers[0] == 1 && is_complete(blocked));
}

void events_outlive_their_queue() {
  sycl::queue owner;
  const shared_array<long> number(owner, 1);
  sycl::event last;
  for (int digit = 1; digit <= 3; ++digit) {
    sycl::queue brief;
    last = append(brief, number.data, digit, {last});
  }
  last.wait();
  EXPECT(number[0] == 123 && last == sycl::event(last) && last != sycl::event());
}

void threads_share_a_queue_that_fills_up() {
  sycl::queue queue{in_order()};
  const shared_array<long> count(queue, 1);
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int t = 0; t < 3; ++t)
    threads.emplace_back([&, data = count.data] {
      for (int i = 0; i < 3000; ++i)
        queue.single_task([=] { ++*data; });
    });
  threads.clear();
  queue.wait();
  EXPECT(count[0] == 9000);
}

template <std::size_t Size>
void fills_repeat_their_pattern(sycl::queue &queue, sycl::usm::alloc kind, std::size_t offset) {
  constexpr std::size_t count = 30011;
  std::array<unsigned char, Size> pattern{};
  for (std::size_t i = 0; i < Size; ++i)
    pattern[i] = i + 1;
  std::vector<unsigned char> seen(count * Size + offset + 1);
  auto *memory = sycl::malloc<unsigned char>(seen.size(), queue, kind);
  const sycl::event cleared = queue.memset(memory, 0xee, seen.size());
  queue.copy(memory, seen.data(), seen.size(), queue.fill(memory + offset, pattern, count, cleared)).wait();
  bool right = seen.back() == 0xee && (offset == 0 || seen[offset - 1] == 0xee);
  for (std::size_t i = 0; i < count * Size; ++i)
    right &= seen[offset + i] == i % Size + 1;
  EXPECT(right);
  sycl::free(memory, queue);
}

void copies_read_their_source_in_their_turn() {
  sycl::queue queue{in_order()};
  constexpr std::size_t count = 200'000;
  std::vector<int> plain(count), other(count), result(count);
  int *on_device = sycl::malloc_device<int>(count, queue);
  int *pinned = sycl::malloc_host<int>(count, queue);
  queue.parallel_for(count, [=](int i) { pinned[i] = i; });
  queue.copy(pinned, plain.data(), count);
  queue.copy(plain.data(), other.data(), count);
  queue.submit([&](sycl::handler &handler) { handler.host_task([&] { other[7] = -1; }); });
  queue.copy(other.data(), on_device, count);
  queue.prefetch(on_device, count);
  queue.copy(on_device, result.data(), count);
  queue.wait();
  EXPECT(result[7] == -1 && result[8] == 8 && result.back() == count - 1);
  EXPECT_ERROR(invalid, queue.memcpy(nullptr, pinned, 1));
  EXPECT_ERROR(success, queue.memcpy(nullptr, nullptr, 0).wait());
  sycl::free(on_device, queue);
  sycl::free(pinned, queue);
}

void profiling_tells_when_a_command_ran() {
  namespace when = sycl::info::event_profiling;
  sycl::queue queue({in_order(), sycl::property::queue::enable_profiling()});
  const shared_array<long> number(queue, 1);
  const sycl::event events[] = {append(queue, number.data, 1), append(queue, number.data, 2),
                                append_on_host(queue, number.data, 3)};
  for (const sycl::event &each : events) {
    EXPECT(each.get_profiling_info<when::command_submit>() <= each.get_profiling_info<when::command_start>());
    EXPECT(each.get_profiling_info<when::command_start>() < each.get_profiling_info<when::command_end>());
  }
  EXPECT(events[0].get_profiling_info<when::command_start>() < events[1].get_profiling_info<when::command_end>());
  sycl::queue plain;
  EXPECT_ERROR(invalid, plain.memset(number.data, 0, 0).get_profiling_info<when::command_end>());
}

void host_tasks_report_to_the_handler() {
  std::string seen;
  const auto note = [&](const sycl::exception_list &errors) {
    for (const std::exception_ptr &each : errors) {
      try {
        std::rethrow_exception(each);
      } catch (const char *text) {
        seen += text;
      }
    }
  };
  const auto failing = [](sycl::queue &queue, const char *text) {
    return queue.submit([&](sycl::handler &handler) { handler.host_task([=] { throw text; }); });
  };
  sycl::queue queue(note, in_order());
  failing(queue, "a");
  failing(queue, "b").wait();
  EXPECT(seen.empty());
  queue.wait_and_throw();
  queue.throw_asynchronous();
  EXPECT(seen == "ab");
  sycl::queue inheriting(sycl::context(note), sycl::default_selector_v);
  failing(inheriting, "c").wait_and_throw();
  EXPECT(seen == "abc");
}

} // namespace

int main() {
  in_order_queues_keep_the_order();
  events_order_queues_and_devices();
  a_command_may_wait_for_many();
  a_blocked_host_task_holds_back_only_its_followers();
  events_outlive_their_queue();
  threads_share_a_queue_that_fills_up();
  sycl::queue queue;
  for (const sycl::usm::alloc kind : {sycl::usm::alloc::device, sycl::usm::alloc::host}) {
    fills_repeat_their_pattern<2>(queue, kind, 2);
    fills_repeat_their_pattern<3>(queue, kind, 0);
    fills_repeat_their_pattern<4>(queue, kind, 0);
    fills_repeat_their_pattern<4>(queue, kind, 1);
    fills_repeat_their_pattern<8>(queue, kind, 8);
    fills_repeat_their_pattern<12>(queue, kind, 4);
  }
  copies_read_their_source_in_their_turn();
  profiling_tells_when_a_command_ran();
  host_tasks_report_to_the_handler();
  return finish();
}
