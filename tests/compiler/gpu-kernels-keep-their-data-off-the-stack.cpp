// A table in the closure is read in place, a short loop over an array is unrolled, and native maths is approximate.
// RUN: sheath++ --targets=compute_75 -fno-guards -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --implicit-check-not=st.local
// CHECK: ex2.approx
#include <sheath/usm_sycl.hpp>

struct table {
  char tag;
  float values[200];
};

static float entry_of(table copy, int index) { return copy.values[index]; }

void launch(sycl::queue &queue, const table &given, float *out) {
  queue.parallel_for(sycl::range<1>(100), [=](sycl::id<1> at) {
    float terms[8];
    for (int i = 0; i < 8; ++i)
      terms[i] = sycl::erf(sycl::native::exp(entry_of(given, int(at[0]) + i)));
    out[at] = terms[0] * terms[7] + terms[3];
  });
}
