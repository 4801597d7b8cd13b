// RUN: sheath++ --targets=cpu,spirv -std=c++20 %s -o %t && at-each-level %t | FileCheck %s
// RUN: %if opencl %{ on-opencl %t | FileCheck %s %}
// RUN: sheath++ --targets=cpu -std=c++20 -O0 %s -o %t.plain && %t.plain | FileCheck %s
#include "programs/launch.hpp"

#include <array>

struct alignas(256) mixed {
  double weight;
  char tags[5];
};

int main() {
  int *out = zeros(64);
  int *places = zeros(64);
  std::generate_n(places, 64, [next = 0]() mutable { return next += 7; });

  // CHECK: across a barrier: 0 wrong
  launch<class kept>(1, 64, [=](int id, int *) {
    int values[40] = {};
    values[places[id] % 40] = id;
    __sheath_barrier(sheath::abi::fence_all);
    out[id] = values[(id + 1) * 7 % 40] + values[(id + 2) * 7 % 40];
  });
  compare("across a barrier", out, 64, [](int id) { return id; });

  // CHECK: mixed and aligned: 0 wrong
  launch<class aligned>(1, 64, [=](int id, int *) {
    mixed own[2] = {{0.5 * id, {1, 2, 3, 4, 5}}, {2.0 * id, {6, 7, 8, 9, 10}}};
    const mixed *volatile chosen = &own[places[id] % 2];
    __sheath_barrier(sheath::abi::fence_all);
    out[id] = static_cast<int>(chosen->weight * 2 + reinterpret_cast<std::size_t>(chosen) % 256) + chosen->tags[id % 5];
  });
  compare("mixed and aligned", out, 64, [](int id) { return (id % 2 == 0 ? 4 * id + 6 : id + 1) + id % 5; });

  // CHECK: captured table: 0 wrong
  std::array<int, 64> table{};
  std::copy_n(places, 64, table.begin());
  launch<class captured>(1, 64, [=](int id, int *) { out[id] = table[id * 5 % 64] + table[*places]; });
  compare("captured table", out, 64, [](int id) { return (id * 5 % 64 + 1) * 7 + 56; });

  // CHECK: changed copy: 0 wrong
  launch<class changed>(1, 64, [=](int id, int *) {
    std::array<int, 64> own = table;
    own[id] = 0;
    out[id] = own[places[id] / 7 - 1] + own[(id + 1) % 64];
  });
  compare("changed copy", out, 64, [](int id) { return ((id + 1) % 64 + 1) * 7; });
}
