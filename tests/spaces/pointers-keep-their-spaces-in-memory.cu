// RUN: sheath spaces %s | FileCheck %s --implicit-check-not=note:\ this
struct mixed {
  float weights[4];
  float *near;
  unsigned long sizes[3];
  float *far[2];
};

__device__ void fill(mixed &m, int i) {
  m.weights[i] = 1;
  m.sizes[i] = i;
}

__global__ void run(float *out, float **rows, int i) {
  __shared__ float tile[64];
  mixed a{{}, tile, {}, {out, rows[i]}}, b;
  fill(a, i);
  memcpy(&b, &a, sizeof a);
  *b.near = *b.far[i];
  float *maybe = i ? tile : nullptr;
  if (maybe != nullptr && maybe != out)
    *maybe = (unsigned long)maybe % 16;

  float *either[] = {tile, out};
  // CHECK: :[[@LINE+1]]:{{.*}} note: this store may reach global or shared memory
  *either[i] = 1;
}

__global__ void escape(float **rows, int i) {
  __shared__ float tile[64];
  rows[0] = tile;
  // CHECK: :[[@LINE+1]]:{{.*}} note: this store may reach global or shared memory
  *rows[i] = 1;
}

__device__ float *elsewhere(float *);
__device__ float *halve(float *p, int n) { return n ? halve(p, n / 2) : p; }

__global__ void unknown(float *out, float *(*indirect)(float *), int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} note: this store may reach global, shared, constant or local memory
  *elsewhere(out) = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} note: this store may reach global, shared, constant or local memory
  *indirect(out) = 1;
  *halve(out, n) = 1;
}
