// RUN: host-model %s | FileCheck %s --implicit-check-not=exposed --implicit-check-not=unknown
#include <array>
#include <memory>
#include <utility>
#include <vector>

__global__ void copy(const int *from, int *to) {}

template <class T>
class buffer {
public:
  explicit buffer(size_t count) { cudaMalloc(&data_, count * sizeof(T)); }
  ~buffer() { cudaFree(data_); }
  T *get() const { return data_; }

private:
  T *data_ = nullptr;
};

int main() {
  std::vector<int> values(10);
  std::array<int, 5> few{};
  const auto many = std::make_unique<int[]>(7);
  // CHECK: allocate device [[FIRST:.*]][40]
  // CHECK: allocate device [[SECOND:.*]][20]
  buffer<int> first(values.size()), second(few.size());
  // CHECK: copy values[40] to [[FIRST]][40] blocking
  cudaMemcpy(first.get(), values.data(), 40, cudaMemcpyHostToDevice);
  int *a = first.get(), *b = second.get();
  std::swap(a, b);
  // CHECK: launch copy groups (5, 1, 1) {{.*}} with ([[SECOND]], [[FIRST]])
  const auto launch = [&](int groups) { copy<<<groups, 1>>>(a, b); };
  launch(std::min<int>(values.size(), 5));
  // CHECK: copy [[SECOND]][20] to few[20]
  cudaMemcpy(few.data(), a, 20, cudaMemcpyDeviceToHost);
  // CHECK: release [[SECOND]]
  // CHECK: release [[FIRST]]
  // CHECK: release values
}
