// RUN: exits 1 sheath verify %s | FileCheck %s
// RUN: exits 1 sheath verify %s --format json | FileCheck %s --check-prefix=JSON
// RUN: exits 1 sheath verify %s --format sarif | FileCheck %s --check-prefix=SARIF
// JSON: "contract": "violated"
// JSON: "contract": "none"
// SARIF-DAG: "ruleId": "verify.contract"
// SARIF-DAG: "contract": "violated"

// CHECK: [[#@LINE+2]]:5: error: the postcondition 'out[\gtid] > in[\gtid]' is false in work-item
// CHECK-SAME: out[{{[0-9]+}}] = -2147483648 here, in[{{[0-9]+}}] = 2147483647 [verify.contract]
//@ ensures out[\gtid] > in[\gtid];
__global__ void wraps(int *out, const int *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + 1;
}

// CHECK: [[#@LINE+1]]:5: error: the postcondition {{.*}} is false with grid {{.*}}, n = {{[0-9]+}}, i =
//@ kernel_ensures (\forall int i; 0 <= i && i < n; y[i] == 2 * x[i]);
__global__ void skips(const int *x, int *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x + 1)
    y[i] = 2 * x[i];
}

__global__ void asserts(int n) {
  // CHECK: [[#@LINE+1]]:7: error: the assertion 'n != 1234' is false {{.*}}, n = 1234
  //@ assert n != 1234; // nothing assigns to n
}

/*@{ A comment for Doxygen is no contract. */
__global__ void plain() {}
/*@}*/
