// RUN: exits 1 sheath check %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <cstdlib>
#include <vector>

#define CHECKED(call) ((call) == cudaSuccess ? (void)0 : std::abort())

__constant__ int table[16];

__global__ void add(int *sum, const int *part) { sum[threadIdx.x] |= part[threadIdx.x]; }

static void copy_to_a_vector(const int *device) {
  std::vector<int> samples(8);
  int *start = samples.data();
  samples.resize(4);
  CHECKED(cudaMemcpy(start, device, 16, cudaMemcpyDeviceToHost));
  samples.resize(1000);
  CHECKED(cudaMemcpy(samples.data(), device, 16, cudaMemcpyDeviceToHost));
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} warning: 'samples' may be used here after its elements have been freed, or have moved
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: cannot tell whether this copy stays inside 'samples'
  CHECKED(cudaMemcpy(start, device, 16, cudaMemcpyDeviceToHost));
}

static void copy_from_a_replaced_vector(int *device) {
  std::vector<int> last(4);
  for (int step = 0; step < 100; ++step) {
    CHECKED(cudaMemcpy(device, last.data(), 16, cudaMemcpyHostToDevice));
    last = std::vector<int>(4, step);
  }
}

static void copy_from_a_freed_block(int *device) {
  void *block = std::calloc(4, 4);
  std::free(block);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'block' is used here after it has been freed
  CHECKED(cudaMemcpy(device, block, 16, cudaMemcpyHostToDevice));
}

// The loop has a round, which the model cannot tell.
static void upload_under_a_flag(int *part, const float *rounds) {
  bool is_dirty = false;
  for (int round = 0; round <= static_cast<int>(*rounds * *rounds); ++round)
    is_dirty = true;
  if (is_dirty)
    CHECKED(cudaMemset(part, 0, 64));
  int first = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: cannot tell whether all that this reads of 'part' has been written
  CHECKED(cudaMemcpy(&first, part, sizeof first, cudaMemcpyDeviceToHost));
}

int main(int argc, char **) {
  int *sum, *part, *pinned, *address, values[16] = {};
  const float rounds = argc;
  CHECKED(cudaMalloc(&sum, 128));
  CHECKED(cudaMalloc(&part, 128));
  CHECKED(cudaMallocHost(&pinned, 64));
  CHECKED(cudaMemset(sum, 0, 128));
  copy_to_a_vector(sum);
  copy_from_a_replaced_vector(sum);
  copy_from_a_freed_block(sum);
  upload_under_a_flag(part, &rounds);
  CHECKED(cudaMemset(part, 0, 128));

  CHECKED(cudaMemcpy(values, sum, 64, cudaMemcpyDefault));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: the kind of this copy says that 'values' is on the device
  CHECKED(cudaMemcpy(values, sum, 64, cudaMemcpyHostToDevice));

  CHECKED(cudaMemcpyToSymbol(table, values, 64));
  CHECKED(cudaGetSymbolAddress(reinterpret_cast<void **>(&address), table));
  add<<<1, 16>>>(sum, address);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: on the host, the name 'table' does not give {{.*}}[errors.kernel-argument]
  add<<<1, 16>>>(sum, table);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: on the host, the name 'table' does not give {{.*}}[memory.host-access]
  CHECKED(cudaMemcpy(table, values, 64, cudaMemcpyHostToDevice));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: this kernel is given a pointer 2 bytes into 'part'
  add<<<1, 16>>>(sum, reinterpret_cast<int *>(reinterpret_cast<char *>(part) + 2));
  CHECKED(cudaGetLastError());

  CHECKED(cudaFree(sum));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'part' is not pinned memory; free it with cudaFree
  CHECKED(cudaFreeHost(part));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'pinned' is pinned memory; free it with cudaFreeHost
  CHECKED(cudaFree(pinned));
}
