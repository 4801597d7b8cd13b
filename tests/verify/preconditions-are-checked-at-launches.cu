// RUN: exits 1 sheath verify %s | FileCheck %s

__global__ void halves(int *a, int n) {
  __requires(n % 2 == 0);
  a[threadIdx.x] = n;
}

__global__ void also_unseen(int *a, int n) {
  __requires(n % 2 == 0);
  a[threadIdx.x] = n;
}

static void descend(int *a, int n) {
  also_unseen<<<1, 32>>>(a, n);
  if (n > 0)
    descend(a, n - 1);
}

int main() {
  int *a;
  cudaMalloc(&a, 32 * sizeof(int));
  halves<<<1, 32>>>(a, 4);
  // CHECK: [[#@LINE+1]]:{{.*}} this launch breaks the precondition 'n % 2 == 0', with n = 5{{.*}} [verify.precondition]
  halves<<<1, 32>>>(a, 5);
  // CHECK: also_unseen ({{.*}}): {{.*}}, contract unknown
  descend(a, 2);
}
