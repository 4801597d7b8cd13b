// Barriers and sub-group collectives, made of OpenCL's barrier in code that all work-items of a group run together.
// Nothing here depends on a driver's own sub-groups.
#include "cpu_kernels/sub_group.hpp"

#include <sheath/abi/builtins.hpp>
#include <sheath/abi/spirv.hpp>

namespace sheath::runtime {
namespace {

/// What the work-items have found in one round. Each member is only ever set, or cleared two rounds later.
struct findings {
  std::uint32_t has_woken, is_stuck, is_at_barrier, is_abandoned;
};

void wait_for_group() { __sheath_barrier(abi::fence_all); }

/// The findings of this round. The first work-item clears those of the next.
findings &take_findings(abi::spirv_rounds &shared, std::uint32_t &round, std::uint32_t number) {
  auto *three = reinterpret_cast<findings *>(shared.words);
  findings &own = three[round];
  round = round == 2 ? 0 : round + 1;
  if (number == 0)
    three[round] = {};
  return own;
}

void settle(sub_group lanes, bool is_forced, findings &found, const abi::spirv_log &log, std::uint32_t launch_number) {
  const bool completed = lanes.complete_collectives(is_forced) || lanes.complete_gathering();
  const bool spins = lanes.wake_all(wait_kind::turn);
  if (spins && __atomic_load_n(&log.stopped, __ATOMIC_RELAXED) == launch_number)
    found.is_abandoned = 1;
  if (completed || spins)
    found.has_woken = 1;
  else if (lanes.has(wait_kind::sub_group_barrier) || lanes.has(wait_kind::shuffle) || lanes.has(wait_kind::ballot))
    found.is_stuck = 1;
  else if (lanes.has(wait_kind::barrier))
    found.is_at_barrier = 1;
}

} // namespace

// `number` is the work-item's in its group, which has `items`.
extern "C" {

// For a kernel in which all work-items of a group reach each wait together. `slots` has four bytes for each.

std::uint32_t sheath_shuffle(std::uint32_t *slots, std::uint32_t number, std::uint32_t /*items*/,
                             std::uint32_t /*mask*/, std::uint32_t value, std::uint32_t source) {
  slots[number] = value;
  wait_for_group();
  const std::uint32_t found = slots[number - number % abi::sub_group_size + source % abi::sub_group_size];
  wait_for_group();
  return found;
}

std::uint32_t sheath_ballot(std::uint8_t *slots, std::uint32_t number, std::uint32_t items, std::uint32_t mask,
                            std::uint32_t predicate) {
  slots[number] = predicate != 0;
  wait_for_group();
  const std::uint32_t first = number - number % abi::sub_group_size;
  const auto eight = [&](unsigned part) { // the product gathers the lowest bits of the bytes in its highest
    const std::uint64_t bytes = reinterpret_cast<const std::uint64_t *>(slots + first)[part] & 0x0101'0101'0101'0101;
    return static_cast<std::uint32_t>(bytes * 0x0102'0408'1020'4080 >> 56) << 8 * part;
  };
  const std::uint32_t votes = eight(0) | eight(1) | eight(2) | eight(3);
  wait_for_group();
  return votes & mask & (items - first < abi::sub_group_size ? (1U << (items - first)) - 1 : ~0U);
}

// For any other. In each round every work-item runs as far as it can. A round's end says whether there is another.

void sheath_begin_rounds(abi::spirv_rounds *shared, std::uint32_t number) {
  if (number == 0)
    *reinterpret_cast<findings *>(shared->words) = {};
  wait_for_group();
}

/// For a kernel that waits only at barriers.
std::uint32_t sheath_end_barrier_round(abi::spirv_rounds *shared, std::uint32_t number, std::uint32_t *round,
                                       std::uint32_t is_suspended) {
  findings &found = take_findings(*shared, *round, number);
  if (is_suspended != 0)
    found.is_at_barrier = 1;
  wait_for_group();
  return found.is_at_barrier;
}

/// As `__sheath_end_waits`, with each sub-group's share done by its first work-item.
std::uint32_t sheath_end_round(abi::spirv_rounds *shared, std::uint32_t number, std::uint32_t *round,
                               std::uint32_t *is_forced, abi::wait_state *own, abi::wait_state *states,
                               std::uint32_t items, const abi::spirv_log *log, std::uint32_t launch_number) {
  states[number] = *own;
  wait_for_group();
  findings &found = take_findings(*shared, *round, number);
  if (number % abi::sub_group_size == 0)
    settle({reinterpret_cast<char *>(states + number), sizeof *states, std::min(items - number, +abi::sub_group_size)},
           *is_forced != 0, found, *log, launch_number);
  wait_for_group();
  own->resume = states[number].resume;
  own->kind = states[number].kind;
  own->result = states[number].result;
  const findings seen = found;
  *is_forced = seen.is_stuck & ~seen.has_woken;
  if ((seen.has_woken | seen.is_stuck) == 0 && own->kind == wait_kind::barrier)
    wake(*own);
  return (seen.has_woken | seen.is_stuck | seen.is_at_barrier) & ~seen.is_abandoned;
}

/// For a serial entry, which gives up its group once any work-item of the launch has failed.
std::uint32_t sheath_end_serial_round(void *states, std::size_t stride, std::uint32_t items, const abi::spirv_log *log,
                                      std::uint32_t launch_number) {
  return __atomic_load_n(&log->stopped, __ATOMIC_RELAXED) != launch_number && end_waits(states, stride, items);
}

} // extern "C"
} // namespace sheath::runtime
