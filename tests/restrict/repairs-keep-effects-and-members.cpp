// RUN: rm -rf %t && sheath restrict %s -o %t
// RUN: sheath++ --targets=cpu %t/*.cpp -o %t/program && env SHEATH_DEVICE=cpu %t/program | FileCheck %s
// CHECK: 7 1 1
#include <sycl/sycl.hpp>

#include <cstdio>

struct stage {
  sycl::queue q;
  sycl::buffer<int> values;

  explicit stage(sycl::queue q) : q(std::move(q)), values(sycl::range<1>(8)) {}

  int run() {
    q.submit([&](sycl::handler &group) {
      sycl::accessor out(values, group, sycl::write_only);
      group.single_task([=] { out[0] = 7; });
    });
    return sycl::host_accessor(values)[0];
  }
};

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  stage first(q);
  int *counts = sycl::malloc_shared<int>(2, q);
  counts[0] = counts[1] = 0;
  q.single_task([=] {
     sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> count(counts[0]);
     int old = count.load();
     do {
       __atomic_fetch_add(counts + 1, 1, __ATOMIC_RELAXED);
     } while (!count.compare_exchange_strong(old, old + 1));
   }).wait();
  std::printf("%d %d %d\n", first.run(), counts[0], counts[1]);
  sycl::free(counts, q);
}
