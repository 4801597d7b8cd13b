// When the suspended work-items of a sub-group may go on. Kernels for OpenCL follow the same rules.
#pragma once

#include <sheath/abi/conventions.hpp>
#include <sheath/abi/cpu_support.hpp>

#include <algorithm>
#include <bit>

namespace sheath::runtime {

using abi::wait_kind;
using lane_set = std::uint32_t;

inline void wake(abi::wait_state &item) {
  item.resume = item.place;
  item.kind = wait_kind::nothing;
}

template <class Visit>
void for_each_lane(lane_set lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

class sub_group {
public:
  sub_group(char *states, std::size_t stride, std::uint32_t size) : states_(states), stride_(stride) {
    for (unsigned lane = 0; lane < size; ++lane)
      waiting_[static_cast<int>(item(lane).kind)] |= 1U << lane;
    alive_ = (~0U >> (abi::sub_group_size - size)) & ~waiting(wait_kind::returned);
  }

  bool has(wait_kind kind) const { return waiting(kind) != 0; }

  /// Wakes the lanes that wait for `kind`, and says whether there were any.
  bool wake_all(wait_kind kind) {
    for_each_lane(waiting(kind), [&](unsigned lane) { wake(item(lane)); });
    return waiting(kind) != 0;
  }

  /// Carries out the collectives at which all named lanes have arrived, or all collectives if `regardless`.
  bool complete_collectives(bool regardless) {
    bool completed = false;
    for (const wait_kind kind : {wait_kind::sub_group_barrier, wait_kind::shuffle, wait_kind::ballot}) {
      for (lane_set left = waiting(kind); left != 0;) {
        const lane_set named = named_by(std::countr_zero(left));
        lane_set arrived = 0;
        for_each_lane(left & named, [&](unsigned lane) { arrived |= named_by(lane) == named ? 1U << lane : 0; });
        left &= ~arrived;
        if (arrived == named || regardless) {
          complete(kind, arrived);
          completed = true;
        }
      }
    }
    return completed;
  }

  /// Wakes the lanes that ask who is with them at the earliest such place, since they may yet join those further on.
  bool complete_gathering() {
    std::uint32_t earliest = ~0U;
    lane_set together = 0;
    for_each_lane(waiting(wait_kind::gathering),
                  [&](unsigned lane) { earliest = std::min(earliest, item(lane).place); });
    for_each_lane(waiting(wait_kind::gathering),
                  [&](unsigned lane) { together |= item(lane).place == earliest ? 1U << lane : 0; });
    for_each_lane(together, [&](unsigned lane) {
      item(lane).result = together;
      wake(item(lane));
    });
    return together != 0;
  }

private:
  abi::wait_state &item(unsigned lane) const { return *reinterpret_cast<abi::wait_state *>(states_ + lane * stride_); }
  lane_set waiting(wait_kind kind) const { return waiting_[static_cast<int>(kind)]; }
  lane_set named_by(unsigned lane) const { return (item(lane).operands[0] & alive_) | 1U << lane; }

  void complete(wait_kind kind, lane_set lanes) {
    lane_set votes = 0;
    if (kind == wait_kind::ballot)
      for_each_lane(lanes, [&](unsigned lane) { votes |= item(lane).operands[1] != 0 ? 1U << lane : 0; });
    for_each_lane(lanes, [&](unsigned lane) {
      abi::wait_state &own = item(lane);
      if (kind == wait_kind::shuffle) {
        const unsigned source = own.operands[2] % abi::sub_group_size;
        own.result = item((lanes >> source & 1) != 0 ? source : lane).operands[1];
      } else {
        own.result = votes & own.operands[0];
      }
      wake(own);
    });
  }

  char *states_;
  std::size_t stride_;
  lane_set waiting_[static_cast<int>(wait_kind::returned) + 1] = {};
  lane_set alive_;
};

/// As `__sheath_end_waits`.
inline bool end_waits(void *states, std::size_t stride, std::uint32_t items) {
  const auto in_any_sub_group = [&](auto step) {
    bool woke = false;
    for (std::uint32_t first = 0; first < items; first += abi::sub_group_size)
      woke |= step(sub_group(static_cast<char *>(states) + first * stride, stride,
                             std::min(items - first, abi::sub_group_size)));
    return woke;
  };
  // A collective whose mask names a lane that waits for something else would wait for ever, so it goes on without it.
  return in_any_sub_group([](sub_group lanes) {
           const bool completed = lanes.complete_collectives(false) || lanes.complete_gathering();
           return lanes.wake_all(abi::wait_kind::turn) || completed;
         }) ||
         in_any_sub_group([](sub_group lanes) { return lanes.complete_collectives(true); }) ||
         in_any_sub_group([](sub_group lanes) { return lanes.wake_all(abi::wait_kind::barrier); });
}

} // namespace sheath::runtime
