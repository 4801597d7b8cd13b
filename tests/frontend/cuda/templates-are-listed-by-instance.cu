// RUN: kernel-ir %s | FileCheck %s

namespace tiles {
// CHECK-DAG: kernel tiles::fill<float, 4> at line [[@LINE+3]]
// CHECK-DAG: kernel tiles::fill<char, 2> at line [[@LINE+2]]
template <typename T, int N>
__global__ void fill(T (*rows)[N]) {
  rows[0][0] = 0;
}
template __global__ void fill<float, 4>(float (*)[4]);
} // namespace tiles

void launch(char (*rows)[2]) { tiles::fill<<<1, 1>>>(rows); }
