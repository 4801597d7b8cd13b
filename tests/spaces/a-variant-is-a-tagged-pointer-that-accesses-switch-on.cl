// RUN: tagged-ir %s | FileCheck %s --implicit-check-not=addrspacecast '--implicit-check-not=addrspace(4)'
// CHECK: @table = {{.*}} addrspace(2) constant
constant int table[2] = {1, 2};

typedef struct {
  int count;
  int *data;
} view;

int first(view v) { return *v.data; }

// CHECK-LABEL: @one_space(
// CHECK-NOT: switch
// CHECK-NOT: inttoptr
// CHECK: load i32, ptr addrspace(3)
// CHECK: load i32, ptr addrspace(1)
// CHECK: load i32, ptr addrspace(2)
// CHECK-NOT: switch
// CHECK: ret void
kernel void one_space(global int *g, local int *l) { *g = first((view){1, l}) + first((view){1, g}) + table[*g]; }

// CHECK-LABEL: @two_spaces(
// CHECK: add i64 %{{.*}}, 4611686018427387904
// CHECK: switch i32 %{{.*}}, label %[[GLOBAL:.*]] [
// CHECK-NEXT: i32 2, label %[[LOCAL:.*]]
// CHECK-NEXT: ]
// CHECK: [[GLOBAL]]:
// CHECK-NEXT: atomicrmw add ptr addrspace(1)
// CHECK: [[LOCAL]]:
// CHECK: atomicrmw add ptr addrspace(3)
kernel void two_spaces(global atomic_int *g, local atomic_int *l) {
  atomic_fetch_add(get_local_id(0) % 2 ? (atomic_int *)g : (atomic_int *)l, 1);
}

// CHECK-LABEL: @from_the_host(
// CHECK-NOT: switch
// CHECK: load i64, ptr addrspace(1)
// CHECK-NOT: switch
// CHECK: store i32 7, ptr addrspace(1)
kernel void from_the_host(global view *views) { *views->data = 7; }

// CHECK-LABEL: @questions_fold(
// CHECK-NOT: {{lshr|call}}
// CHECK: ret void
kernel void questions_fold(global int *g, local int *l) {
  int own;
  *to_global((int *)g) = !to_global((int *)l) && !to_local(&own) && get_fence((int *)l) == CLK_LOCAL_MEM_FENCE;
}

// CHECK-LABEL: @questions_read_the_tag(
// CHECK: lshr i64 %{{.*}}, 61
// CHECK: icmp eq i32 %{{.*}}, 2
// CHECK-NOT: switch
// CHECK: ret void
kernel void questions_read_the_tag(global int *g, local int *l) {
  int *both[2] = {g, l};
  *g = to_local(both[*g]) != 0;
}
