// RUN: exits 1 sheath spaces %s | FileCheck %s --implicit-check-not=error:
__constant__ float weights[4];
__device__ const float fixed[2] = {1, 2};

// CHECK: :[[@LINE+3]]:{{.*}} error: this store may reach constant memory, 'weights'{{.*}} [spaces.constant-store]
// CHECK: :[[@LINE+12]]:{{.*}} note: {{.*}}'weights'
// CHECK: :2:{{.*}} note: 'weights' is declared here
__device__ void clear(float *p) { *p = 0; }

struct job {
  float *from, *to;
};
__device__ void copy(job &each) { *each.to = *each.from; }

__global__ void run(float *out, int n) {
  job fine{weights, out};
  copy(fine);
  clear(n ? weights : out);
  // CHECK: :[[@LINE+2]]:{{.*}} error: this store may reach constant memory, 'fixed'
  // CHECK: :3:{{.*}} note: 'fixed' is declared here
  memcpy(const_cast<float *>(fixed), out, 4);
}
