// RUN: host-model %s | FileCheck %s
__global__ void step(const float *from, float *to, int mode) {}

int main(int argc, char **) {
  float *ping, *pong, *each[3];
  int mode = 0;
  if (cudaMalloc(&ping, 16) != cudaSuccess)
    goto done;
  cudaMalloc(&pong, 16);
  switch (argc) {
  case 2:
    mode = 5;
    break;
  default:
    mode = 7;
  }
  // CHECK: loop
  // CHECK: launch step {{.*}} with (ping|pong, pong|ping, (argc == 2) ? 5 : 7)
  for (int i = 0; i < argc; ++i) {
    step<<<1, 4>>>(ping, pong, mode);
    float *other = ping;
    ping = pong;
    pong = other;
  }
  for (int i = 0; i < 3; ++i)
    cudaMalloc(&each[i], 16);
  // CHECK: launch step {{.*}} with ({{.*}}earlier {{.*}}, null, 1)
  step<<<1, 4>>>(each[0], nullptr, 1);
done:
  // CHECK: landing
  // CHECK-NEXT: reset
  cudaDeviceReset();
}
