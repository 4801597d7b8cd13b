// RUN: sheath++ %s -o %t
// RUN: %t
// RUN: env SHEATH_CPU_QUEUE=deferred %t
// RUN: on-stand-in %t
// RUN: %if opencl %{ on-opencl %t %}
#include "check.hpp"

#include <memory>
#include <numeric>

namespace {

using numbers = std::vector<int>;

template <class Buffer>
void append(sycl::queue &queue, Buffer &buffer, int digit) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor data(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](auto item) { data[item] = data[item] * 10 + digit; });
  });
}

template <class Buffer>
numbers contents_of(Buffer &buffer) {
  const sycl::host_accessor data(buffer, sycl::read_only);
  return {data.begin(), data.end()};
}

void accessors_make_the_task_graph(sycl::queue &queue) {
  sycl::queue cpu(sycl::cpu_selector_v);
  numbers a{1, 2}, b{3, 4}, sum(2);
  {
    sycl::buffer first(a);
    sycl::buffer second(b.data(), sycl::range(2));
    sycl::buffer total(sum);
    append(queue, first, 5);
    append(cpu, first, 6);
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor x(first, handler, sycl::read_only);
      const auto y = second.get_access<sycl::access::mode::read>(handler);
      const sycl::accessor out(total, handler, sycl::write_only, {sycl::no_init});
      handler.parallel_for(2, [=](sycl::id<1> i) { out[i] = x[i] + y[i]; });
    });
    append(queue, second, 7);
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor data(total, handler, sycl::read_write_host_task);
      handler.host_task([=] { data[1] = -data[1]; });
    });
    append(queue, total, 0);
  }
  EXPECT(a == numbers{156, 256} && b == numbers{37, 47} && sum == numbers{1590, -2600});
}

void host_accessors_hold_commands_back(sycl::queue &queue) {
  sycl::buffer<int> held(1), other(1);
  other.get_host_access()[0] = 1;
  {
    const sycl::host_accessor<int, 0> value(held);
    append(queue, held, 2);
    append(queue, other, 3);
    EXPECT(contents_of(other) == numbers{13});
    value = 1;
  }
  const sycl::host_accessor reading(held, sycl::read_only);
  queue
      .submit([&](sycl::handler &handler) {
        const sycl::accessor from(held, handler, sycl::read_only);
        handler.copy(from, sycl::accessor(other, handler, sycl::write_only));
      })
      .wait();
  EXPECT(reading[0] == 12 && other.get_access<sycl::access::mode::read>()[0] == 12);
}

void contents_go_where_they_are_told(sycl::queue &queue) {
  const numbers constant{1};
  numbers kept{1}, redirected{1}, elsewhere;
  auto shared = std::make_shared<int>(1);
  auto weakly = std::make_shared<int>(0);
  {
    sycl::buffer<int> buffers[] = {
        {constant.data(), 1},         {kept}, {redirected}, {shared, 1}, {constant.begin(), constant.end()},
        {std::make_unique<int>(4), 1}};
    buffers[1].set_write_back(false);
    buffers[2].set_final_data(std::back_inserter(elsewhere));
    buffers[5].set_final_data(std::weak_ptr(weakly));
    for (sycl::buffer<int> &each : buffers)
      append(queue, each, 2);
    EXPECT(contents_of(buffers[0]) == numbers{12} && contents_of(buffers[4]) == numbers{12});
  }
  EXPECT(constant[0] == 1 && kept[0] == 1 && redirected[0] == 1 && elsewhere == numbers{12} && *shared == 12 &&
         *weakly == 42);

  sycl::buffer<int, 1, sycl::usm_allocator<int, sycl::usm::alloc::host>> custom(constant.begin(), constant.end(),
                                                                                queue);
  append(queue, custom, 3);
  EXPECT(sycl::get_pointer_type(custom.get_host_access().get_pointer(), queue.get_context()) == sycl::usm::alloc::host);
  EXPECT(contents_of(custom) == numbers{13});
}

void parts_of_a_buffer(sycl::queue &queue) {
  numbers grid(12);
  std::iota(grid.begin(), grid.end(), 0);
  sycl::buffer<int, 2> whole(grid.data(), {3, 4});
  sycl::buffer<int, 2> first_row(whole, {0, 0}, {1, 4});
  sycl::buffer<int, 2> last_row(whole, {2, 0}, {1, 4});
  {
    const sycl::host_accessor one(first_row), another(last_row);
    std::swap(one[0][0], another[0][3]);
  }
  append(queue, last_row, 1);
  EXPECT(contents_of(whole) == numbers{11, 1, 2, 3, 4, 5, 6, 7, 81, 91, 101, 1});

  numbers corner(4);
  queue
      .submit([&](sycl::handler &handler) {
        handler.copy(sycl::accessor(whole, handler, sycl::range(2, 2), sycl::id(1, 1), sycl::read_only), corner.data());
      })
      .wait();
  queue.submit([&](sycl::handler &handler) { handler.fill(whole.get_access(handler, {3, 1}, {0, 3}), -1); });
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor<int, 2> box(whole, handler, {2, 2}, {0, 1});
    handler.single_task([=] {
      for (int &each : box)
        each += box.get_pointer()[0];
      box[1][0] = 0;
    });
  });
  auto flat = whole.reinterpret<int, 1>();
  EXPECT(corner == numbers{5, 6, 91, 101} &&
         contents_of(flat) == numbers{11, 12, 13, -1, 4, 0, 17, -1, 81, 91, 101, -1});
  queue.submit([&](sycl::handler &handler) { handler.update_host(whole.get_access(handler)); }).wait();
  EXPECT(grid[1] == 12);

  EXPECT_ERROR(invalid, sycl::buffer<int, 2>(whole, {0, 0}, {2, 2}));
  EXPECT_ERROR(invalid, sycl::buffer<int, 2>(last_row, {0, 0}, {1, 1}));
  EXPECT_ERROR(invalid, sycl::host_accessor(whole, sycl::range(2, 2), sycl::id(2, 0)));
  EXPECT_ERROR(invalid, sycl::host_accessor(whole, sycl::read_only, sycl::no_init));
  EXPECT_ERROR(invalid, flat.reinterpret<sycl::int8>());
}

void placeholders_are_bound_late(sycl::queue &queue) {
  sycl::buffer<int> buffer(4);
  const sycl::accessor tail(buffer, sycl::range(2), sycl::id(2));
  const auto kernel = [=](sycl::id<1> i) { tail[i] += i + 1; };
  queue.fill(sycl::accessor(buffer), 10);
  for (sycl::queue each : {queue, sycl::queue(sycl::cpu_selector_v)})
    each.submit([&](sycl::handler &handler) {
      handler.require(tail);
      handler.parallel_for(2, kernel);
    });
  EXPECT(tail.is_placeholder() && contents_of(buffer) == numbers{10, 10, 12, 14});
  EXPECT_ERROR(kernel_argument, queue.parallel_for(2, kernel));
}

void accessors_of_sycl_1_2_1(sycl::queue &queue) {
  using sycl::access::mode;
  int count = 0;
  sycl::buffer<int> counter(&count, 1);
  queue.submit([&](sycl::handler &handler) {
    const auto total = counter.get_access<mode::atomic>(handler);
    const sycl::accessor<int, 1, mode::read_write, sycl::access::target::local> local(8, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 8), [=](sycl::nd_item<1> item) {
      local[item.get_local_id(0)] = item.get_global_id(0);
      item.barrier(sycl::access::fence_space::local_space);
      total[0].fetch_add(local[7 - item.get_local_id(0)]);
    });
  });
  EXPECT(contents_of(counter) == numbers{120});
}

static_assert(std::is_trivially_copyable_v<sycl::accessor<int, 2>>);
static_assert(std::is_convertible_v<sycl::accessor<int>, sycl::accessor<const int>> &&
              !std::is_convertible_v<sycl::accessor<const int>, sycl::accessor<int>>);
static_assert(std::random_access_iterator<sycl::host_accessor<int, 3>::iterator>);

} // namespace

int main() {
  sycl::queue queue;
  accessors_make_the_task_graph(queue);
  host_accessors_hold_commands_back(queue);
  contents_go_where_they_are_told(queue);
  parts_of_a_buffer(queue);
  placeholders_are_bound_late(queue);
  accessors_of_sycl_1_2_1(queue);
  return finish();
}
