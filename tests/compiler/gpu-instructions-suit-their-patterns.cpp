// RUN: sheath++ %s -o %t && %t | FileCheck %s
// RUN: llvm-strings %t | FileCheck %s --check-prefix=PTX --implicit-check-not=neg.s16 --implicit-check-not=abs.s16
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

struct alignas(16) block {
  int words[8];
};

} // namespace

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *out = sycl::malloc_host<int>(128, q);
  auto *blocks = sycl::malloc_host<block>(2, q);

  // PTX-LABEL: .entry kernel0_shuffles(
  // PTX: shfl.sync.bfly
  // PTX: shfl.sync.down
  // PTX: shfl.sync.up
  // PTX: shfl.sync.idx
  q.parallel_for<class shuffles>(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
     const sycl::sub_group lanes = item.get_sub_group();
     const unsigned lane = lanes.get_local_linear_id();
     const int value = static_cast<int>(lane) + 100;
     out[lane] = sycl::select_from_group(lanes, value, lane ^ 5);
     out[32 + lane] = sycl::select_from_group(lanes, value, lane % 8 + 3 < 8 ? lane + 3 : lane);
     out[64 + lane] = sycl::select_from_group(lanes, value, lane % 16 >= 2 ? lane - 2 : lane);
     out[96 + lane] = sycl::select_from_group(lanes, value, (lane + 1) % 32);
   }).wait();
  // CHECK: 0: 105 103 100 101
  // CHECK: 13: 108 113 111 114
  // CHECK: 17: 120 120 117 118
  // CHECK: 31: 126 131 129 100
  for (const int lane : {0, 13, 17, 31})
    std::printf("%d: %d %d %d %d\n", lane, out[lane], out[32 + lane], out[64 + lane], out[96 + lane]);

  // PTX-LABEL: .entry kernel1_copy(
  // PTX-COUNT-2: ld.global.v4.b32
  // PTX-COUNT-2: st.global.v4.b32
  // CHECK: copied 1 8
  blocks[0] = {{1, 2, 3, 4, 5, 6, 7, 8}};
  q.single_task<class copy>([=] { blocks[1] = blocks[0]; }).wait();
  std::printf("copied %d %d\n", blocks[1].words[0], blocks[1].words[7]);

  // ptxas does not wrap the negation of the least 16-bit number.
  // CHECK: narrow -32768 -32768 32767
  auto *narrow = sycl::malloc_host<short>(3, q);
  std::fill_n(narrow, 3, -32768);
  q.single_task<class negate>([=] {
     out[0] = static_cast<short>(-narrow[0]);
     out[1] = static_cast<short>(narrow[1] < 0 ? -narrow[1] : narrow[1]);
     out[2] = static_cast<short>(sycl::clamp(-narrow[2], -32768, 32767));
   }).wait();
  std::printf("narrow %d %d %d\n", out[0], out[1], out[2]);
  sycl::free(out, q);
  sycl::free(blocks, q);
  sycl::free(narrow, q);
}
