// RUN: sheath++ -O0 --targets=cpu %s -o %t
// RUN: exits 1 env SHEATH_DEVICE=cpu %t 2>&1 | FileCheck %s
// RUN: exits 1 env SHEATH_DEVICE=cpu %t in-a-task 2>&1 | FileCheck %s
// CHECK: sheath: fault (runtime): no such file
#include <sheath/uncaught.hpp>
#include <sycl/sycl.hpp>

#include <cerrno>

int main(int argc, char ** /*argv*/) {
  const auto fail = [] { throw sycl::exception(ENOENT, std::generic_category(), "no such file"); };
  if (argc == 1)
    fail();
  sycl::queue queue;
  queue.submit([&](sycl::handler &handler) { handler.host_task(fail); });
  queue.wait_and_throw();
}
