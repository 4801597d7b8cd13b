// A small program: one kernel, whose result is checked.
#include <sycl/sycl.hpp>

int main() {
  constexpr int count = 1024;
  sycl::queue queue(sycl::cpu_selector_v);
  float *squares = sycl::malloc_shared<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { squares[i] = static_cast<float>(i * i); }).wait();
  const bool is_right = squares[count - 1] == (count - 1) * (count - 1);
  sycl::free(squares, queue);
  return is_right ? 0 : 1;
}
