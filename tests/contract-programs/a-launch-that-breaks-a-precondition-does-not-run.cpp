// RUN: sheath++ --targets=cpu,sm_90 -O2 -DTILE=64 %s -o %t && %t | FileCheck %s
#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *data = sycl::malloc_shared<int>(256, q);
  const auto attempt = [&](int *out, int n, std::size_t items, std::size_t group) {
    data[0] = 0;
    try {
      /*@ requires n % TILE == 0 && blockDim.x == TILE;
          requires out != nullptr && (\forall int i = 0 .. n; out[i] >= 0);
          requires \gtid < n; @*/
      q.parallel_for(sycl::nd_range<1>(items, group), [=](sycl::nd_item<1> item) { out[item.get_global_id(0)] = n; });
      q.wait();
    } catch (const sycl::exception &refusal) {
      std::printf("%s; ", refusal.what());
    }
    std::printf("%d\n", data[0]);
  };
  // CHECK: {{^}}128
  attempt(data, 128, 128, 64);
  // CHECK-NEXT: breaks the precondition 'n % TILE == 0 && blockDim.x == TILE'; 0
  attempt(data, 129, 128, 64);
  // CHECK-NEXT: breaks the precondition 'n % TILE == 0 && blockDim.x == TILE'; 0
  attempt(data, 128, 128, 32);
  // CHECK-NEXT: breaks the precondition 'out != nullptr
  attempt(nullptr, 128, 128, 64);
  // CHECK-NEXT: breaks the precondition '\gtid < n'; 0
  attempt(data, 128, 192, 64);

  const auto copy = [&](const int *in, int *out, int n) {
    try {
      /*@ kernel_requires \pointer(in, 2 * n, read);
          requires \pointer_length(out) == n; @*/
      q.single_task([=] { out[0] = in[0] + n; });
      q.wait();
      std::puts("ran");
    } catch (const sycl::exception &refusal) {
      std::puts(refusal.what());
    }
  };
  // CHECK-NEXT: ran
  copy(data, data + 128, 128);
  // CHECK-NEXT: ran
  copy(data + 2, data, 8);
  // CHECK-NEXT: breaks the precondition '\pointer(in, 2 * n, read)'
  copy(data + 1, data, 128);
  // CHECK-NEXT: breaks the precondition '\pointer_length(out) == n'
  copy(data, data + 129, 128);
}
