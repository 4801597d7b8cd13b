// RUN: sheath verify %s -- -DWAIT | FileCheck %s --check-prefix=WAITS
// RUN: exits 1 sheath verify %s | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  const int n = 1000;
  int *a = sycl::malloc_shared<int>(n, q), *b = sycl::malloc_shared<int>(n, q);
  q.fill(a, 20, n).wait();
  //@ ensures b[i] == a[i] + 1;
  const sycl::event added = q.parallel_for<class add>(sycl::range<1>(n), [=](sycl::id<1> i) { b[i] = a[i] + 1; });
  //@ requires b[i] == 21; ensures a[i] == 42;
  sycl::event doubled = q.parallel_for<class twice>(sycl::range<1>(n), added, [=](sycl::id<1> i) { a[i] = 2 * b[i]; });
#ifdef WAIT
  doubled.wait();
#endif
  // WAITS: :[[#@LINE+2]]:{{.*}} is proved
  // CHECK: :[[#@LINE+1]]:{{.*}} error: this contract speaks of 'a' while a kernel still holds the permission to it
  //@ assert (\forall int k = 0 .. n; a[k] == 42);
  q.wait();
}
