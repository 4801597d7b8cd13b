// RUN: sheath++ --targets=cpu,spirv %s -o %t && at-each-level %t | FileCheck %s --implicit-check-not=bounds
// RUN: %if opencl %{ on-opencl %t | FileCheck %s --implicit-check-not=bounds %}
#include "Inputs/attempt.hpp"

#include <sheath/pin.hpp>

#include <vector>

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  constexpr int n = 64;
  int *data = sycl::malloc_shared<int>(n, q);
  int *gone = sycl::malloc_shared<int>(n, q);
  sycl::free(gone, q);
  q.fill(data, 1, n);
  std::vector<int> own(2 * n, 1);
  const auto add = [&](int *to, const int *from, int step) {
    q.parallel_for(n, [=](sycl::id<1> at) {
      if (const int i = static_cast<int>(at); from != nullptr)
        to[i] += from[i * step];
    });
  };

  // CHECK: the host's own memory: passes
  attempt(q, "the host's own memory", [&] { add(own.data(), data, 1); });
  // CHECK: beside a pinned range: passes
  const sheath::pinned_range pinned(q, own.data(), n * sizeof(int));
  attempt(q, "beside a pinned range", [&] { add(own.data() + n, own.data(), 1); });
  // CHECK: optional: passes
  attempt(q, "optional", [&] { add(data, nullptr, 1); });
  // CHECK: backwards: passes
  attempt(q, "backwards", [&] { add(own.data(), data + n - 1, -1); });
  // CHECK: in place: passes
  attempt(q, "in place", [&] { add(data, data, 1); });
  // CHECK: from the end: passes
  attempt(q, "from the end", [&] { q.single_task([end = data + n] { end[-1] += end[-n]; }); });
  // CHECK: only carried: passes
  attempt(q, "only carried", [&] { q.single_task([=] { data[0] += data[1] == 77 ? *gone : gone == data; }); });
  // CHECK: an empty copy: passes
  attempt(q, "an empty copy", [&] { q.single_task([=] { __builtin_memcpy(data + n, data, data[1] - 2); }); });

  // CHECK: before a ranged accessor: passes
  sycl::buffer<int, 2> grid{sycl::range(4, 4)};
  attempt(q, "before a ranged accessor", [&] {
    q.submit([&](sycl::handler &commands) {
      const sycl::accessor part(grid, commands, sycl::range(2, 2), sycl::id(2, 2));
      commands.single_task([=] { part[1][1] = *part.get_multi_ptr<sycl::access::decorated::no>() = 1; });
    });
  });
  // CHECK: 2 4 3 4
  std::printf("%d %d %d %d\n", data[0], data[n - 1], own[0], own[n] + 1);
  sycl::free(data, q);
}
