// RUN: sheath++ --targets=cpu,spirv -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// RUN: sheath++ --targets=cpu -std=c++20 -O0 %s -o %t.plain && %t.plain | FileCheck %s
#include "programs/launch.hpp"

constexpr unsigned everyone = ~0U;

int main() {
  int *out = zeros(128);

  // CHECK: write, then return: 0 wrong
  launch<class returning>(1, 64, [=](int id, int *local) {
    local[id] = 0;
    for (int round = 0; round < 4; ++round) {
      if (id % 4 == round && id >= 32) {
        local[id] = round + 1;
        return;
      }
      __sheath_barrier(sheath::abi::fence_all);
      if (id < 32 && id % 4 == round)
        out[id] = local[id + 32];
      __sheath_barrier(sheath::abi::fence_all);
    }
  });
  compare("write, then return", out, 32, [](int id) { return id % 4 + 1; });

  // CHECK: one shuffle from two places: 0 wrong
  launch<class two_places>(1, 64, [=](int id, int *) {
    if (id % 2 == 0)
      out[id] = __sheath_shuffle(everyone, id * 10, id + 1);
    else
      out[id] = -static_cast<int>(__sheath_shuffle(everyone, id * 3, id - 1));
  });
  compare("one shuffle from two places", out, 64, [](int id) { return id % 2 == 0 ? (id + 1) * 3 : (1 - id) * 10; });

  // CHECK: one shuffle in different iterations: 0 wrong
  int *rounds = zeros(1);
  *rounds = 2;
  launch<class two_times>(1, 32, [=](int id, int *) {
    for (int round = 0; round < *rounds; ++round)
      if (round == id % 2)
        out[id] = __sheath_shuffle(everyone, id + 100, id ^ 1);
  });
  compare("one shuffle in different iterations", out, 32, [](int id) { return (id ^ 1) + 100; });

  // CHECK: only one sub-group: 0 wrong
  launch<class one_sub_group>(1, 128, [=](int id, int *local) {
    local[id] = id / 32 == 2 ? __sheath_shuffle(everyone, id, 31 - id % 32) : 0;
    __sheath_barrier(sheath::abi::fence_all);
    out[id] = local[64 + id % 32];
  });
  compare("only one sub-group", out, 128, [](int id) { return 95 - id % 32; });

  // CHECK: tiles of eight: 0 wrong
  launch<class tiles>(1, 44, [=](int id, int *) { out[id] = __sheath_ballot(0xffU << (id & 24), id % 3 != 1); });
  compare("tiles of eight", out, 44, [](int id) {
    unsigned votes = 0;
    for (int other = id & ~7; other < std::min(44, (id & ~7) + 8); ++other)
      votes |= other % 3 != 1 ? 1U << other % 32 : 0;
    return votes;
  });

  // CHECK: returned lanes do not vote: 0 wrong
  launch<class absent>(1, 64, [=](int id, int *) {
    if (id >= 40)
      return;
    out[id] = __sheath_ballot(everyone, 1);
  });
  compare("returned lanes do not vote", out, 40, [](int id) { return id < 32 ? everyone : 0xff; });
}
