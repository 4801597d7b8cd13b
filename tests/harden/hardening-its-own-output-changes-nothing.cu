// The step is hoisted, fused, recorded and sealed, and a second run finds nothing left to do.
// RUN: rm -rf %t && despite-rules sheath harden %s -o %t/once > %t.out
// RUN: despite-rules sheath harden %t/once/*.cpp -o %t/twice > %t.out
// RUN: diff -r %t/once %t/twice -x sheath-map.json -x evidence
// RUN: grep -q '^ *sheath::seal();' %t/twice/*.cpp
#include <cstdio>

__global__ void scale(const float *in, const float *gain, float *out) { out[threadIdx.x] = in[threadIdx.x] * gain[0]; }
__global__ void shift(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

static float frame[64];

static void step() {
  static const float gains[1] = {2};
  float *in, *gain, *scaled, *out;
  cudaMalloc(&in, sizeof frame);
  cudaMalloc(&gain, sizeof gains);
  cudaMalloc(&scaled, sizeof frame);
  cudaMalloc(&out, sizeof frame);
  cudaMemcpy(in, frame, sizeof frame, cudaMemcpyHostToDevice);
  cudaMemcpy(gain, gains, sizeof gains, cudaMemcpyHostToDevice);
  scale<<<1, 64>>>(in, gain, scaled);
  cudaDeviceSynchronize();
  shift<<<1, 64>>>(scaled, out);
  cudaMemcpy(frame, out, sizeof frame, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(gain);
  cudaFree(scaled);
  cudaFree(out);
}

int main() {
  for (int count = 0; count < 3; ++count)
    step();
  std::printf("%g\n", frame[0]);
}
