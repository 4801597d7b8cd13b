// RUN: rm -rf %t && sheath harden %s -o %t | FileCheck %s --check-prefix=RIGHT
// RUN: sheath++ -O1 --targets=cpu %t/*.cpp -o %t/app && %t/app | FileCheck %s --check-prefix=RESULT
// RUN: exits 1 sheath check %s -- -DWRONG | FileCheck %s
// RIGHT: 0 violated, 0 undecided
// RESULT: 5 9 1 9 2
#include <cstdio>
#include <cstdlib>
#include <utility>

#define CHECKED(call) ((call) == cudaSuccess ? (void)0 : std::abort())

constexpr int bytes = 64 * sizeof(int);
static int *front, *back, *from, *to, *sides[2], *levels[3];

__global__ void advance(const int *in, int *out) { out[threadIdx.x] = (in[63 - threadIdx.x] & 255) + 1; }

static void show(const int *buffer) {
  int value = 0;
  CHECKED(cudaMemcpy(&value, buffer, sizeof value, cudaMemcpyDeviceToHost));
  std::printf("%d ", value);
}

static void swapped_by_hand() {
  CHECKED(cudaMemset(front, 0, bytes));
  for (int step = 0; step < 9; ++step) {
    advance<<<1, 64>>>(front, back);
    int *const old = front;
    front = back;
    back = old;
  }
  show(front);
}

static void swapped_any_number_of_times(int steps) {
  int *in = from, *out = to;
  CHECKED(cudaMemset(in, 0, bytes));
  for (int step = 0; step < steps; ++step) {
    advance<<<1, 64>>>(in, out);
    std::swap(in, out);
  }
  show(in);
}

static void chosen_by_parity() {
  CHECKED(cudaMemset(sides[0], 0, bytes));
  for (int step = 0; step < 9; ++step)
#ifndef WRONG
    advance<<<1, 64>>>(sides[step % 2], step & 1 ? sides[0] : sides[1]);
#else
    // CHECK-DAG: error: {{.*}}[concurrency.race]
    advance<<<1, 64>>>(sides[step % 2], sides[1]);
#endif
  show(sides[1]);
}

static void one_after_another() {
  CHECKED(cudaMemset(levels[0], 0, bytes));
  for (int level = 0; level < 2; ++level)
    advance<<<1, 64>>>(levels[level], levels[level + 1]);
  show(levels[2]);
}

static void with_a_pitch() {
  int *rows, image[4][16] = {};
  size_t pitch;
  CHECKED(cudaMallocPitch(&rows, &pitch, sizeof image[0], 4));
  CHECKED(cudaMemset(rows, 0, 4 * pitch));
  image[2][0] = 5;
  CHECKED(cudaMemcpy2D(rows, pitch, image, sizeof image[0], sizeof image[0], 4, cudaMemcpyHostToDevice));
  show(rows + 2 * pitch / sizeof(int));
  CHECKED(cudaFree(rows));
}

int main(int argc, char **) {
  CHECKED(cudaMalloc(&front, bytes));
  CHECKED(cudaMalloc(&back, bytes));
  CHECKED(cudaMalloc(&from, bytes));
  CHECKED(cudaMalloc(&to, bytes));
  for (int side = 0; side < 2; ++side)
    CHECKED(cudaMalloc(&sides[side], bytes));
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} error: 'levels' is never freed
  for (int level = 0; level < 3; ++level)
    CHECKED(cudaMalloc(&levels[level], bytes));
  with_a_pitch();
  swapped_by_hand();
  swapped_any_number_of_times(argc);
  chosen_by_parity();
  one_after_another();
  CHECKED(cudaGetLastError());
  CHECKED(cudaFree(front));
  CHECKED(cudaFree(back));
  front = back = nullptr;
  CHECKED(cudaFree(from));
  CHECKED(cudaFree(to));
  for (int side = 0; side < 2; ++side)
    CHECKED(cudaFree(sides[side]));
#ifndef WRONG
  CHECKED(cudaFree(levels[0]));
#endif
  for (int level = 1; level < 3; ++level)
    CHECKED(cudaFree(levels[level]));
}
