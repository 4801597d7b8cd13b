// RUN: sheath++ %s -o %t
// RUN: %t | FileCheck %s --strict-whitespace --match-full-lines
// RUN: on-stand-in %t 2>&1 | FileCheck %s --strict-whitespace --match-full-lines --check-prefixes=CHECK,ERROR
// RUN: %if opencl %{ on-opencl %t | FileCheck %s --strict-whitespace --match-full-lines %}
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue queue;
  queue.single_task([] { printf("%s %d %.1f\n", "printf", 7, 2.5); }).wait();
  std::puts("after the wait");
  // CHECK:printf 7 2.5
  // CHECK-NEXT:after the wait

  queue.submit([&](sycl::handler &handler) {
    const sycl::stream out(1024, 256, handler);
    handler.parallel_for(3, [=](sycl::id<1> i) {
      out << "a work-item with the id " << i;
      if (i == 1)
        out << sycl::hex << sycl::showbase << sycl::fixed << sycl::setprecision(2);
      out << sycl::setw(12) << -10 << ' ' << 0.5F << sycl::setw(12) << "right-hand" << ' ' << sycl::uchar2(1, 2)
          << sycl::endl;
    });
  });
  queue.wait();
  // CHECK-NEXT:a work-item with the id {0}         -10 0.5  right-hand 1, 2
  // CHECK-NEXT:a work-item with the id {1}  0xfffffff6 0.50  right-hand 0x1, 0x2
  // CHECK-NEXT:a work-item with the id {2}         -10 0.5  right-hand 1, 2

  queue.submit([&](sycl::handler &handler) {
    const sycl::stream out(8, 8, handler);
    handler.parallel_for(5000, [=](sycl::id<1>) { out << sycl::flush; });
  });
  queue.wait();
  // ERROR-NEXT:sheath: a sycl::stream was too small for its kernel's output, so some is missing
}
