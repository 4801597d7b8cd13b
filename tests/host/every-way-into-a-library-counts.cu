// Each kernel is right in `narrow`, and races where other files or the loader can reach its second launch.
// RUN: exits 1 sheath verify %s | FileCheck %s
// RUN: exits 3 sheath verify %s -- -DPROGRAM | FileCheck %s --check-prefix=PROGRAM
#define KERNEL(name)                                                                                                   \
  static __global__ void name(int *out) { *out = threadIdx.x; }

// CHECK-DAG: instance ({{.*}}): race violated
KERNEL(instance)
// CHECK-DAG: of_class ({{.*}}): race violated
KERNEL(of_class)
// CHECK-DAG: overrider ({{.*}}): race violated
KERNEL(overrider)
// CHECK-DAG: befriended ({{.*}}): race violated
KERNEL(befriended)
// CHECK-DAG: partly_here ({{.*}}): race violated
KERNEL(partly_here)
// CHECK-DAG: wholly_here ({{.*}}): race proved
KERNEL(wholly_here)
// CHECK-DAG: aliased ({{.*}}): race unknown
KERNEL(aliased)
// CHECK-DAG: at_exit ({{.*}}): race unknown
// PROGRAM-DAG: at_exit ({{.*}}): race unknown
KERNEL(at_exit)
// PROGRAM-DAG: widened ({{.*}}): race unknown
KERNEL(widened)

static int *kept;
static int width = 1;

void narrow(int *out) {
  instance<<<1, 1>>>(out);
  of_class<<<1, 1>>>(out);
  overrider<<<1, 1>>>(out);
  befriended<<<1, 1>>>(out);
  partly_here<<<1, 1>>>(out);
  aliased<<<1, 1>>>(out);
  at_exit<<<1, 1>>>(out);
  widened<<<1, width>>>(out);
}

template <int Width>
void start(int *out) {
  instance<<<1, Width>>>(out);
}
template void start<32>(int *);

template <int Width>
struct starter {
  void start(int *out) { of_class<<<1, Width>>>(out); }
};
template struct starter<32>;

struct stage {
  virtual void run(int *out) = 0;
};
class last_stage : public stage {
  void run(int *out) override { overrider<<<1, 32>>>(out); }
};

class with_friend {
  friend void elsewhere();
  void run(int *out) { befriended<<<1, 32>>>(out); }
};

class split {
  void run(int *out) { partly_here<<<1, 32>>>(out); }

public:
  void elsewhere();
};

class whole {
  void run(int *out, int items) { wholly_here<<<1, items>>>(out); }

public:
  void step(int *out) { run(out, 1); }
};

extern "C" {
static void hidden(int *out) { aliased<<<1, 32>>>(out); }
void shown(int *out) __attribute__((alias("hidden")));
}

__attribute__((constructor)) static void widen() { width = 32; }
__attribute__((destructor)) static void finish() { at_exit<<<1, 32>>>(kept); }

#ifdef PROGRAM
int main() {
  cudaMalloc(&kept, sizeof(int));
  narrow(kept);
  whole().step(kept);
}
#endif
