// Only a queue's order can stand in for a buffer's dependencies.
// RUN: rm -rf %t && sheath restrict %s -o %t 2>&1 | FileCheck %s --implicit-check-not='this queue stays'
// RUN: grep '^  sycl::buffer<int> cell' %t/*.cpp
#include <sycl/sycl.hpp>
using list = sycl::property_list;
using sycl::property::queue::in_order;

list without(const list &) { return {}; }
void preset(const sycl::device &device, const list &given = {in_order()}) { sycl::queue queue(device, given); }
// CHECK: :[[@LINE-1]]:{{.*}} this queue stays

int main(int count, char **) {
  const sycl::device device;
  list kept{in_order()}, changed{in_order()};
  if (count > 2)
    changed = {};
  sycl::queue sure(device, kept), both(device, count > 1 ? kept : list{in_order()});
  sycl::queue either(device, count > 1 ? list{in_order()} : list{});
  // CHECK: :[[@LINE-1]]:{{.*}} this queue stays
  sycl::queue later(device, changed);
  // CHECK: :[[@LINE-1]]:{{.*}} this queue stays
  sycl::queue filtered(device, without(kept));
  // CHECK: :[[@LINE-1]]:{{.*}} this queue stays
  sycl::buffer<int> cell(1);
  either.submit([&](sycl::handler &group) { group.fill(cell.get_access(group), 1); });
  either.submit([&](sycl::handler &group) { group.fill(cell.get_access(group), 2); });
  return sycl::host_accessor(cell)[0];
}
