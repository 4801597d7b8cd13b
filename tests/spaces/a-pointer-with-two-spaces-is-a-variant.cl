// RUN: sheath spaces %s | FileCheck %s
// RUN: sheath spaces %s --format json | FileCheck %s --check-prefix=JSON
// RUN: sheath spaces %s --format sarif | FileCheck %s --check-prefix=SARIF

// CHECK: :[[@LINE+3]]:{{.*}} note: this store may reach global or local memory [spaces.variant]
// CHECK: :[[@LINE+10]]:{{.*}} note: {{.*}}global memory{{.*}}'g'
// CHECK: :[[@LINE+11]]:{{.*}} note: {{.*}}local memory{{.*}}'l'
void foo(int *p) { *p = 1; }

int declared(global int *a, constant int *s) { return *a * *s; }

kernel void bar(global int *g, local int *l, ulong address) {
  int *tmp;
  // One for each work-item.
  if (get_global_id(0) % 2)
    tmp = g;
  else
    tmp = l;
  foo(tmp);
  foo(g);
  local int *near = to_local(tmp);
  if (near)
    *near = 2;
  // CHECK-NOT: :[[@LINE-1]]:
  // CHECK: :[[@LINE+1]]:{{.*}} may reach global, local, constant or private memory, since its pointer's origin is unknown
  *(int *)address = 3;
}

// CHECK: foo(p: 'a)
// CHECK-NEXT: called as (p: global)
// CHECK-NEXT: called as (p: global | local)
// CHECK-NEXT: declared(a: global, s: constant)
// CHECK-NEXT: kernel bar(g: global, l: local)
// CHECK-NEXT: variant tmp: global | local (line 13)
// CHECK-NEXT: accesses with one space: 1 of 3

// JSON: "accesses": 3
// JSON: "signature": "foo(p: 'a)"
// JSON: "kernels"
// JSON: "variants"
// JSON: "name": "tmp"
// JSON-NEXT: "spaces"
// JSON-NEXT: "global"
// JSON-NEXT: "local"
// JSON: "status": 0

// SARIF: "relatedLocations"
// SARIF: "ruleId": "spaces.variant"
