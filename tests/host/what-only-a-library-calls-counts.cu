// Each kernel is right where `main` launches it, and races in code that no statement of the program names.
// RUN: exits 1 sheath verify %s | FileCheck %s
#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <typeinfo>
#include <vector>

#define KERNEL(name)                                                                                                   \
  static __global__ void name(int *out) { *out = threadIdx.x; }

// CHECK-DAG: pushed ({{.*}}): race unknown
KERNEL(pushed)
// CHECK-DAG: locked ({{.*}}): race unknown
KERNEL(locked)
// CHECK-DAG: defaulted ({{.*}}): race unknown
KERNEL(defaulted)
// CHECK-DAG: allocated ({{.*}}): race unknown
KERNEL(allocated)
// CHECK-DAG: extended ({{.*}}): race unknown
KERNEL(extended)
// CHECK-DAG: asked ({{.*}}): race violated
KERNEL(asked)
// CHECK-DAG: idle ({{.*}}): race proved
KERNEL(idle)

static int *kept;

struct sink {
  using value_type = int;
  void push_back(int) { pushed<<<1, 32>>>(kept); }
  void pop_back() { idle<<<1, 32>>>(kept); }
};

static int width = 1;
struct gate {
  void lock() { width = 32; }
  void unlock() {}
};

static int start() {
  defaulted<<<1, 32>>>(kept);
  return 0;
}
struct entry {
  int value = start();
};

void *operator new(std::size_t bytes) {
  allocated<<<1, 32>>>(kept);
  return std::malloc(bytes);
}

struct last {
  ~last() { extended<<<1, 32>>>(kept); }
};
static const last &at_exit = last();

struct shape {
  virtual void draw() {}
};
static shape &chosen(shape &any, int *out) {
  asked<<<1, 32>>>(out);
  return any;
}

int main() {
  int *out = nullptr;
  cudaMalloc(&out, sizeof(int));
  pushed<<<1, 1>>>(out);
  defaulted<<<1, 1>>>(out);
  allocated<<<1, 1>>>(out);
  extended<<<1, 1>>>(out);
  asked<<<1, 1>>>(out);
  idle<<<1, 1>>>(out);
  shape any;
  static_cast<void>(typeid(chosen(any, out)));

  const std::vector<int> numbers(3);
  sink all;
  std::copy(numbers.begin(), numbers.end(), std::back_inserter(all));
  std::map<int, entry> entries;
  entries[0];
  gate door;
  const std::lock_guard<gate> guard(door);
  locked<<<1, width>>>(out);
}
