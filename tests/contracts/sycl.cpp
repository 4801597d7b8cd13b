// RUN: exits 1 sheath verify %s | FileCheck %s
// RUN: sheath++ --targets=cpu -c %s -o %t.o
#include <sycl/sycl.hpp>

//@ pure int sum(const int *a, int from, int to) = from < to ? sum(a, from, to - 1) + a[to - 1] : 0;

/*@ requires n <= get_global_size(0);
    kernel_ensures (\forall int i = 0 .. n; a[i] == 2 * \old(a[i])); @*/
static void twice(sycl::nd_item<1> item, int *a, int n) {
  if (const int i = item.get_global_id(0); i < n)
    a[i] *= 2;
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *a = sycl::malloc_device<int>(64, queue), *b = sycl::malloc_device<int>(128, queue);

  // The contract names the captures in another order than the code, and their lengths differ.
  // CHECK: spread ({{.*}}): race proved, divergence proved, bounds proved, contract proved
  //@ ensures b[2 * i] == a[i] + 1;
  queue.parallel_for<class spread>(sycl::range<1>(64), [=](sycl::id<1> i) {
    const int value = a[i];
    b[2 * i] = value + 1;
  });

  // CHECK: wrong ({{.*}}, contract violated
  //@ ensures b[i] == a[i] + 1;
  queue.parallel_for<class wrong>(sycl::range<1>(64), [=](sycl::id<1> i) { b[i] = a[i] - 1; });

  // CHECK: migrated ({{.*}}, contract proved
  queue.parallel_for<class migrated>(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) { twice(item, a, 60); });

  // CHECK: reduce ({{.*}}, contract proved
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<int> partial(16, group);
    group.parallel_for<class reduce>(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
      //@ ensures b[item.get_group(0)] == sum(a, item.get_group(0) * 16, item.get_group(0) * 16 + 16);
      const int t = item.get_local_id(0);
      partial[t] = a[item.get_global_id(0)];
      for (int stride = 8; stride > 0; stride /= 2) {
        //@ requires t == 0 && stride == 8 ==> partial[0] == a[item.get_global_id(0)];
        sycl::group_barrier(item.get_group());
        if (t < stride)
          partial[t] += partial[t + stride];
      }
      if (t == 0)
        b[item.get_group(0)] = partial[0];
    });
  });

  // CHECK: accessors ({{.*}}, contract proved
  sycl::buffer<float> x(64), y(64);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor in(x, group, sycl::read_only);
    const sycl::accessor out(y, group);
    //@ context Perm(out[i], write); ensures out[i] == \old(out[i]) * in[i];
    group.parallel_for<class accessors>(sycl::range<1>(64), [=](sycl::id<1> i) { out[i] *= in[i]; });
  });
  queue.wait();

  // CHECK: reduces ({{.*}}, contract unknown
  int *c = sycl::malloc_device<int>(8, queue);
  //@ ensures *c == \old(*c);
  queue.parallel_for<class reduces>(sycl::nd_range<1>(64, 16), sycl::reduction(c, sycl::plus<>()),
                                    [=](sycl::nd_item<1>, auto &total) { total += 1, (void)c; });

  // CHECK: by_groups ({{.*}}, contract unknown
  queue.submit([&](sycl::handler &group) {
    //@ ensures c[0] == 1;
    group.parallel_for_work_group<class by_groups>(sycl::range<1>(1), sycl::range<1>(8), [=](sycl::group<1> own) {
      own.parallel_for_work_item([&](sycl::h_item<1> item) { c[item.get_global_id(0)] = 2; });
    });
  });
  queue.wait();
}
