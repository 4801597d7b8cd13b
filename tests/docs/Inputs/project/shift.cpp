#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *data = sycl::malloc_device<int>(100, q);
  q.parallel_for<class shift>(100, [=](sycl::id<1> i) { data[i + 1] = 1; }).wait();
}
