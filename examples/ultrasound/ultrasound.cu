// Written as much hand-made CUDA is: each call allocates what it needs, and frees it again.
#include "ultrasound.h"

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                                                    \
  do {                                                                                                                 \
    const cudaError_t status = (call);                                                                                 \
    if (status != cudaSuccess) {                                                                                       \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status));                             \
      std::exit(EXIT_FAILURE);                                                                                         \
    }                                                                                                                  \
  } while (0)

short echoes[scan_lines * samples_per_line];
unsigned char image[image_size * image_size];

constexpr int samples = scan_lines * samples_per_line;
constexpr int pixels = image_size * image_size;
constexpr int taps = 9;
constexpr int block = 256;

// Deeper echoes are weaker.
__global__ void compensate_depth(const short *raw, float *signal) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < samples)
    signal[i] = raw[i] * (1.0F + 3.0F * (i % samples_per_line) / samples_per_line);
}

// The carrier is sampled four times a period, so its sine and cosine are 0, 1 or -1.
__global__ void demodulate(const float *signal, float *in_phase, float *quadrature) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < samples) {
    const float value = (i & 2) != 0 ? -signal[i] : signal[i];
    in_phase[i] = (i & 1) != 0 ? 0.0F : value;
    quadrature[i] = (i & 1) != 0 ? value : 0.0F;
  }
}

__global__ void low_pass(const float *input, const float *weights, float *output) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= samples)
    return;
  const int depth = i % samples_per_line;
  float sum = 0.0F;
  for (int k = 0; k < taps; k++) {
    const int at = min(max(depth + k - taps / 2, 0), samples_per_line - 1);
    sum += weights[k] * input[i - depth + at];
  }
  output[i] = sum;
}

__global__ void detect_envelope(const float *in_phase, const float *quadrature, float *envelope) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < samples)
    envelope[i] = sqrtf(in_phase[i] * in_phase[i] + quadrature[i] * quadrature[i]);
}

// A fourth root stands for the usual logarithm.
__global__ void compress(const float *envelope, float *brightness) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < samples)
    brightness[i] = fminf(255.0F, 20.0F * sqrtf(sqrtf(envelope[i])));
}

// The lines fan out from the middle of the top edge, evenly spaced in the sine of their angle.
__global__ void convert_scan(const float *brightness, unsigned char *sector) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels)
    return;
  const float x = i % image_size - 0.5F * image_size;
  const float y = i / image_size + 1.0F;
  const float range = sqrtf(x * x + y * y);
  const float line = floorf((x / range + 0.5F) * scan_lines);
  const float depth = floorf(range * samples_per_line / image_size);
  float value = 0.0F;
  if (line >= 0.0F && line < scan_lines && depth >= 0.0F && depth < samples_per_line)
    value = brightness[static_cast<int>(line) * samples_per_line + static_cast<int>(depth)];
  sector[i] = static_cast<unsigned char>(value);
}

void form_image() {
  static const float window[taps] = {0.02F, 0.06F, 0.12F, 0.19F, 0.22F, 0.19F, 0.12F, 0.06F, 0.02F};
  short *raw;
  float *weights, *signal, *in_phase, *quadrature, *smooth_in_phase, *smooth_quadrature, *envelope, *brightness;
  unsigned char *sector;
  CHECK(cudaMalloc(&raw, sizeof(echoes)));
  CHECK(cudaMalloc(&weights, sizeof(window)));
  CHECK(cudaMalloc(&signal, samples * sizeof(float)));
  CHECK(cudaMalloc(&in_phase, samples * sizeof(float)));
  CHECK(cudaMalloc(&quadrature, samples * sizeof(float)));
  CHECK(cudaMalloc(&smooth_in_phase, samples * sizeof(float)));
  CHECK(cudaMalloc(&smooth_quadrature, samples * sizeof(float)));
  CHECK(cudaMalloc(&envelope, samples * sizeof(float)));
  CHECK(cudaMalloc(&brightness, samples * sizeof(float)));
  CHECK(cudaMalloc(&sector, sizeof(image)));

  CHECK(cudaMemcpy(raw, echoes, sizeof(echoes), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(weights, window, sizeof(window), cudaMemcpyHostToDevice));
  compensate_depth<<<samples / block, block>>>(raw, signal);
  demodulate<<<samples / block, block>>>(signal, in_phase, quadrature);
  low_pass<<<samples / block, block>>>(in_phase, weights, smooth_in_phase);
  low_pass<<<samples / block, block>>>(quadrature, weights, smooth_quadrature);
  detect_envelope<<<samples / block, block>>>(smooth_in_phase, smooth_quadrature, envelope);
  compress<<<samples / block, block>>>(envelope, brightness);
  convert_scan<<<pixels / block, block>>>(brightness, sector);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(image, sector, sizeof(image), cudaMemcpyDeviceToHost));

  CHECK(cudaFree(raw));
  CHECK(cudaFree(weights));
  CHECK(cudaFree(signal));
  CHECK(cudaFree(in_phase));
  CHECK(cudaFree(quadrature));
  CHECK(cudaFree(smooth_in_phase));
  CHECK(cudaFree(smooth_quadrature));
  CHECK(cudaFree(envelope));
  CHECK(cudaFree(brightness));
  CHECK(cudaFree(sector));
}
