// RUN: host-model %s | FileCheck %s
__global__ void use(float *data, int n) {}

void elsewhere(int *);

static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

int main(int argc, char **) {
  int kept = 3, given = 4;
  float *device;
  cudaMalloc(&device, 64);
  // CHECK: unknown elsewhere
  elsewhere(&given);
  // CHECK: launch use {{.*}} with (device, 3)
  use<<<1, 1>>>(device, kept);
  // CHECK: launch use {{.*}} with (device, given)
  use<<<1, 1>>>(device, given);
  return depth(argc);
}
// CHECK: exposed: given
// CHECK-NOT: exposed
// CHECK: not followed: depth
