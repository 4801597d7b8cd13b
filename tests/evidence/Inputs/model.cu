#include "model.h"

#include <cstdlib>

static void check(cudaError_t status) {
  if (status != cudaSuccess)
    std::exit(1);
}

static float (*gpu_samples)[256];

static __global__ void plant_kernel1(float samples[256]) {
  samples[threadIdx.x] *= 2.0F; // </pre><script>document.title = 'ran'</script><img src="absent.png"> &lt;
}

void plant_initialize() { check(cudaMalloc(&gpu_samples, 1024UL)); }

void plant_step(const float *input, float *output) {
  cudaMemcpy(*gpu_samples, input, 1024UL, cudaMemcpyHostToDevice);

  /* Gain: '<S1>/Double <b>' incorporates:
   *  Inport: '<Root>/In1'
   */
  plant_kernel1<<<dim3(1U, 1U, 1U), dim3(256U, 1U, 1U)>>>(*gpu_samples);
  /* End of Gain: '<S1>/Double <b>' */

  cudaMemcpy(output, *gpu_samples, 1024UL, cudaMemcpyDeviceToHost);
}

void plant_terminate() { check(cudaFree(*gpu_samples)); }
