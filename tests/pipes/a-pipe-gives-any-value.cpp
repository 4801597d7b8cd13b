// RUN: exits 1 sheath verify %s 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

using namespace sycl;

template <class Name, class Body>
void consume(queue &work, sycl::pipe<int> &from, Body body) {
  work.submit([&](handler &group) {
    auto in = from.get_access<access_mode::read, target::blocking_pipe>(group);
    group.single_task<Name>([=] { body(in); });
  });
}

// With no host code, an accessor is still no longer than it says.
// CHECK-DAG: past_end ({{.*}}): race proved, divergence proved, bounds {{unknown|violated}}
void (*const unused)(handler &, accessor<int> &) = [](handler &group, accessor<int> &all) {
  group.single_task<class past_end>([=] { all[all.size()] = 0; });
};

int main() {
  queue work;
  sycl::pipe<int> link(4);
  int *data = malloc_device<int>(16, work);
  // CHECK-DAG: masked ({{.*}}): race proved, divergence proved, bounds proved
  consume<class masked>(work, link, [=](const auto &in) { data[in.read() & 15] = 1; });
  // CHECK-DAG: trusting ({{.*}}): race proved, divergence proved, bounds unknown
  consume<class trusting>(work, link, [=](const auto &in) { data[in.read()] = 1; });
  // CHECK-DAG: one_too_many ({{.*}}): race proved, divergence proved, bounds violated
  consume<class one_too_many>(work, link, [=](const auto &in) {
    for (int i = 0; i <= 16; ++i)
      in >> data[i];
  });
  // CHECK-DAG: reserving ({{.*}}bounds unknown
  consume<class reserving>(work, link, [=](const auto &in) { data[0] = in.reserve(2)[1]; });
}
