// RUN: sheath++ -O0 %s -o %t
// RUN: %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <future>

/// A host task that runs until `finish` is called.
struct held_task {
  held_task(sycl::queue &queue, const std::vector<sycl::event> &after = {})
      : event(queue.submit([&](sycl::handler &handler) {
          handler.depends_on(after);
          handler.host_task([released = release.get_future().share()] { released.wait(); });
        })) {}
  void finish() { release.set_value(); }

  std::promise<void> release;
  sycl::event event;
};

void events_list_what_they_wait_for(sycl::queue &queue) {
  std::vector<held_task> earlier;
  earlier.reserve(9);
  std::vector<sycl::event> events;
  events.reserve(9);
  for (int i = 0; i < 9; ++i)
    events.push_back(earlier.emplace_back(queue).event);
  held_task last(queue, events);
  const std::vector<sycl::event> listed = last.event.get_wait_list();
  EXPECT(std::is_permutation(listed.begin(), listed.end(), events.begin(), events.end()));
  for (held_task &each : earlier)
    each.finish();
  last.finish();
  queue.wait();
  EXPECT(last.event.get_wait_list().empty() && sycl::event() != sycl::event());
}

void a_task_holds_the_last_reference(sycl::queue &queue, bool has_follower) {
  static int value;
  value = 1;
  held_task start(queue);
  {
    sycl::buffer<int> data(&value, 1);
    queue.submit([&](sycl::handler &handler) {
      handler.depends_on(start.event);
      const sycl::accessor element(data, handler, sycl::read_write_host_task);
      handler.host_task([element, data] { element[0] += static_cast<int>(data.size()); });
    });
    if (has_follower)
      queue.submit([&](sycl::handler &handler) {
        handler.host_task([element = sycl::accessor(data, handler, sycl::read_write_host_task)] { element[0] *= 10; });
      });
  }
  start.finish();
  queue.wait();
  EXPECT(value == (has_follower ? 20 : 2));
}

void a_failed_group_goes_to_the_secondary_queue(sycl::queue &secondary) {
  std::size_t errors = 0;
  sycl::queue primary([&](const sycl::exception_list &list) { errors += list.size(); });
  int attempts = 0;
  const auto fail_once = [&](sycl::handler &handler) {
    const sycl::local_accessor<char> local(++attempts == 1 ? 1 << 30 : 1, handler);
    handler.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { local[0] = 0; });
  };
  primary.submit(fail_once, secondary).wait_and_throw();
  EXPECT(attempts == 2 && errors == 1);
}

int main() {
  sycl::queue queue;
  events_list_what_they_wait_for(queue);
  a_task_holds_the_last_reference(queue, false);
  a_task_holds_the_last_reference(queue, true);
  a_failed_group_goes_to_the_secondary_queue(queue);
  if (queue.get_device().is_cpu())
    EXPECT_ERROR(backend_mismatch, queue.get_device().get_backend_info<sycl::info::ext_sheath_cuda::ordinal>());
  else
    EXPECT(queue.get_device().get_backend_info<sycl::info::ext_sheath_cuda::ordinal>() == 0);
  return finish();
}
