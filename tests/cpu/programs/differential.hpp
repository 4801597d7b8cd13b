// Runs a kernel on the device and on `reference_group`, for groups of many shapes, and compares all that it writes.
#pragma once

#include "reference.hpp"

#include <sheath/abi/builtins.hpp>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

/// The inputs can be indexed this far to each side.
inline constexpr u32 reach = 1 << 16;

struct memory {
  const u8 *bytes;
  const std::uint16_t *halves;
  const u32 *words;
  const u64 *longs;
  u32 *sums;    ///< 16
  u32 *leaders; ///< one for each group
  u32 *rows;    ///< 4 x `items`
  u32 *triples; ///< `items` x 3
  u8 *flags;    ///< `items`
  u32 items;
  u32 seed;
};

struct device_item {
  u32 local_id(u32 axis) const { return __sheath_local_id(axis); }
  u32 local_size(u32 axis) const { return __sheath_local_size(axis); }
  u32 group_id(u32 axis) const { return __sheath_group_id(axis); }
  u32 group_count(u32 axis) const { return __sheath_group_count(axis); }
  u32 lane() const { return __sheath_lane(); }
  void barrier() const { __sheath_barrier(sheath::abi::fence_all); }
  u32 ballot(u32 mask, bool vote) const { return __sheath_ballot(mask, vote); }
  u32 shuffle(u32 mask, u32 value, u32 source) const { return __sheath_shuffle(mask, value, source); }
  void add(u32 *address, u32 value) const {
    __sheath_atomic32(address, sheath::abi::atomic_op::add, value, sheath::abi::order::relaxed,
                      sheath::abi::scope::device);
  }
};

u32 local_number(auto it) {
  return it.local_id(0) + it.local_size(0) * (it.local_id(1) + it.local_size(1) * it.local_id(2));
}
u32 group_number(auto it) {
  return it.group_id(0) + it.group_count(0) * (it.group_id(1) + it.group_count(1) * it.group_id(2));
}
u32 group_size(auto it) { return it.local_size(0) * it.local_size(1) * it.local_size(2); }
inline float real(u32 value) { return static_cast<float>(value >> 8) * 0.001F; }
inline u32 bits(float value) { return __builtin_bit_cast(u32, value); }

/// A shuffle that gives zero where its source does not take part.
u32 read_lane(auto it, u32 mask, u32 value, u32 source) {
  const u32 present = it.ballot(mask, true);
  const u32 result = it.shuffle(mask, value, source);
  return (present >> source % 32 & 1) != 0 ? result : 0;
}

class comparison {
public:
  comparison() : inputs_(sycl::malloc_shared<u64>(2 * reach, queue_)) {
    std::generate_n(inputs_, 2 * reach, std::ref(random_));
  }
  comparison(const comparison &) = delete;
  ~comparison() { sycl::free(inputs_, queue_); }

  template <class Kernel>
  void compare(const char *name) {
    constexpr extents shapes[] = {{64, 1, 1}, {96, 1, 1}, {32, 2, 2}, {16, 3, 1},
                                  {16, 4, 1}, {45, 1, 1}, {5, 3, 3},  {1, 7, 1}};
    for (const extents &items : shapes)
      compare(name, items, run_on_device<Kernel>, Kernel::template run<reference_group::item>);
  }

  int report() const {
    std::printf("%d launches, %d differ\n", launches_, differences_);
    return differences_ == 0 ? 0 : 1;
  }

private:
  using extents = reference_group::extents;
  static constexpr extents groups = {3, 2, 1};
  static constexpr u32 group_total = groups[0] * groups[1] * groups[2];

  template <class Kernel>
  static void run_on_device(sycl::queue &queue, const extents &items, const memory &data) {
    const sycl::range<3> local(items[2], items[1], items[0]);
    const sycl::range<3> global(items[2] * groups[2], items[1] * groups[1], items[0] * groups[0]);
    queue.submit([&](sycl::handler &commands) {
      const sycl::local_accessor<u32> tile(local.size(), commands);
      commands.parallel_for<Kernel>(sycl::nd_range<3>(global, local),
                                    [=](sycl::nd_item<3>) { Kernel::run(device_item{}, data, &tile[0]); });
    });
    queue.wait();
  }

  memory memory_at(u32 *outputs, u32 items, u32 seed) const {
    const u64 *middle = inputs_ + reach;
    return {.bytes = reinterpret_cast<const u8 *>(middle) + 1,
            .halves = reinterpret_cast<const std::uint16_t *>(middle) + 1,
            .words = reinterpret_cast<const u32 *>(middle),
            .longs = middle,
            .sums = outputs,
            .leaders = outputs + 16,
            .rows = outputs + 32,
            .triples = outputs + 32 + 4 * items,
            .flags = reinterpret_cast<u8 *>(outputs + 32 + 7 * items),
            .items = items,
            .seed = seed};
  }

  void compare(const char *name, const extents &items, void (*device)(sycl::queue &, const extents &, const memory &),
               void (*host)(reference_group::item, const memory &, u32 *)) {
    const u32 size = items[0] * items[1] * items[2];
    const auto seed = static_cast<u32>(random_());
    std::vector<u32> expected(32 + 8 * size * group_total + 64);
    std::vector<u32> tile(size);
    const memory on_host = memory_at(expected.data(), size * group_total, seed);
    reference_group reference(groups, items);
    for (u32 group = 0; group < group_total; ++group)
      reference.run(group, [&](reference_group::item it) { host(it, on_host, tile.data()); });

    u32 *found = sycl::malloc_shared<u32>(expected.size(), queue_);
    std::fill_n(found, expected.size(), 0);
    device(queue_, items, memory_at(found, size * group_total, seed));
    const auto [wanted, got] = std::mismatch(expected.begin(), expected.end(), found);
    ++launches_;
    if (wanted != expected.end()) {
      ++differences_;
      std::printf("%s with groups of %ux%ux%u: word %td is %08x, not %08x\n", name, items[0], items[1], items[2],
                  got - found, *got, *wanted);
    }
    sycl::free(found, queue_);
  }

  sycl::queue queue_{sycl::cpu_selector_v};
  std::mt19937_64 random_; // NOLINT(bugprone-random-generator-seed): a failure must repeat
  u64 *inputs_;
  int launches_ = 0;
  int differences_ = 0;
};
