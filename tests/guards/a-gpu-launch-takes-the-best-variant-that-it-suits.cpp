// RUN: sheath++ %s -o %t
// RUN: env SHEATH_GUARDS=explain on-stand-in %t 2>&1 | FileCheck %s
// RUN: llvm-strings %t | FileCheck %s --check-prefix=PTX
#include "Inputs/attempt.hpp"

// PTX-LABEL: .entry kernel0_pairs(
// PTX: sheath_report
// PTX-LABEL: .entry kernel2_pairs_fast(
// PTX-NOT: sheath_report
// PTX: ld.global.nc.v2
// PTX-NOT: sheath_report
// PTX-LABEL: .entry kernel3_pairs_tolerant(
// PTX-NOT: {{sheath_report|\.nc|\.v2\.b32.*\[%rd}}
// PTX-LABEL: .entry kernel4_chosen_fast(
// PTX-NOT: sheath_report
// PTX-LABEL: .entry kernel5_chosen_tolerant(
// PTX: sheath_report
class pairs;
class chosen;

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  sycl::queue q{sycl::property::queue::in_order()};
  int *in = sycl::malloc_device<int>(130, q);
  int *out = sycl::malloc_device<int>(64, q);
  int *few = sycl::malloc_device<int>(16, q);
  q.fill(in, 0, 130);
  const auto add_pairs = [&](const char *label, int *to, const int *from) {
    attempt(q, label,
            [&] { q.parallel_for<pairs>(64, [=](std::size_t i) { to[i] = from[2 * i] + from[2 * i + 1]; }); });
  };
  // CHECK-NOT: runs its
  // CHECK: apart: passes
  add_pairs("apart", out, in);
  // CHECK-NEXT: runs its tolerant variant: there is no alignment to 16 bytes for from
  // CHECK-NEXT: unaligned: passes
  add_pairs("unaligned", out, in + 1);
  // CHECK-NEXT: runs its tolerant variant: another pointer may overlap
  // CHECK-NEXT: in place: passes
  add_pairs("in place", in, in);
  // CHECK-NEXT: runs its fall-back: the proof needs more room for from
  // CHECK-NEXT: too short: {{.*}} reads from[126]
  add_pairs("too short", out, in + 4);

  // The bound on `few` is loose, since memory decides which of its elements are written.
  const auto write_chosen = [&](const char *label, int count) {
    q.fill(in, count, 1);
    attempt(q, label, [&] {
      q.parallel_for<chosen>(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
        if (const int i = static_cast<int>(item.get_local_id(0)); i < *in)
          few[i] = out[i];
      });
    });
  };
  // CHECK-NEXT: runs its tolerant variant: the proof needs more room for few
  // CHECK-NEXT: loose: passes
  write_chosen("loose", 16);
  // CHECK-NEXT: runs its tolerant variant
  // CHECK-NEXT: overrun: {{.*}} writes few[16]
  write_chosen("overrun", 17);
  for (int *each : {in, out, few})
    sycl::free(each, q);
}
