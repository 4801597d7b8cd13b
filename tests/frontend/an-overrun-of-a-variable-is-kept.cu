// RUN: kernel-ir %s | FileCheck %s

struct view {
  int *start;
};

// CHECK-LABEL: kernel direct
// CHECK: store i32 7
__global__ void direct() {
  int few[4];
  few[4] = 7;
}

// CHECK-LABEL: kernel indirect
// CHECK: store i32 7
__global__ void indirect() {
  int few[4];
  view all{few};
  const view *alias = &all;
  alias->start[-1] = 7;
}

// CHECK-LABEL: kernel inside
// CHECK-NOT: alloca
// CHECK: store i32 7, ptr %out
__global__ void inside(int *out) {
  int few[4];
  view all{few};
  all.start[3] = 7;
  *out = few[3];
}
