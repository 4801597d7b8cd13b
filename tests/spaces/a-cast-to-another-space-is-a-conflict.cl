// RUN: exits 1 sheath spaces %s | FileCheck %s --implicit-check-not=error:
// CHECK: :[[@LINE+2]]:{{.*}} error: this takes a pointer for one to local memory, but it leads to global memory
// CHECK: :[[@LINE+6]]:{{.*}} note: {{.*}}'g'
int trusting(int *p) { return *(local int *)p; }

int careful(int *p) { return to_local(p) ? *(local int *)p : 0; }

kernel void run(global int *g, local int *l) {
  *l = trusting(g);
  *g = trusting(l) + careful(g);
}
