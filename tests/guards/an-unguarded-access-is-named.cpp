// RUN: sheath++ -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: sheath++ -fsyntax-only -w %s 2>&1 | count 0
// RUN: sheath++ -fsyntax-only -fno-guards %s 2>&1 | count 0
#include <sycl/sycl.hpp>

struct planes {
  float *each[3];
  float weights[5];
};

void launch(sycl::queue &q, float **table, planes image, const sycl::accessor<float, 2> &grid) {
  q.parallel_for(8, [=](sycl::id<1> i) {
    // CHECK: .cpp:[[#@LINE+1]]:{{.*}} warning: this access is unguarded{{.*}} [guard.unguarded]
    table[i][0] = 1;
    image.each[i % 3][i] = image.weights[i % 5];
    grid[i[0]][1] = *reinterpret_cast<float *>(reinterpret_cast<std::uintptr_t>(image.each[0]) + 4);
  });
}
