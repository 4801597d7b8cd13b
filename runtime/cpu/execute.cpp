#include "cpu/execute.hpp"

#include "core/processor.hpp"
#include "cpu/device.hpp"
#include "cpu/workspace.hpp"

#include <algorithm>
#include <cstring>

namespace sheath::runtime::cpu {
namespace {

constexpr std::size_t block_bytes = 128 << 10;

/// A masked vector access is slow if its idle lanes reach into a page that is not mapped.
constexpr std::size_t margin = 2 * abi::group_memory_alignment;

std::size_t local_bytes_of(const command &launch) { return round_up(launch.local_bytes, abi::group_memory_alignment); }

/// Doubles the filled part until that is a few pages, which then stay in the cache while they are copied on.
void fill(char *target, std::size_t bytes, const char *pattern, std::size_t pattern_size) {
  if (std::equal(pattern + 1, pattern + pattern_size, pattern)) {
    std::memset(target, *pattern, bytes);
    return;
  }
  std::memcpy(target, pattern, pattern_size);
  std::size_t step = pattern_size;
  for (std::size_t done = pattern_size; done < bytes;) {
    const std::size_t count = std::min(step, bytes - done);
    std::memcpy(target + done, target, count);
    done += count;
    step = done <= 16384 ? done : step;
  }
}

std::size_t part_bytes(const command &work) {
  if (work.kind == command_kind::fill)
    return round_up(block_bytes, work.payload_size);
  const auto [low, high] = std::minmax({address_of(work.target), address_of(work.source)});
  return high - low < work.bytes ? work.bytes : block_bytes; // overlapping ranges are moved in one piece
}

} // namespace

std::size_t workspace_bytes(const abi::kernel &code, std::size_t items, std::size_t local_bytes) {
  return margin + local_bytes + round_up(items, abi::sub_group_size) * code.scratch_per_item + margin;
}

std::uint64_t count_parts(const command &work) {
  if (work.kind == command_kind::launch)
    return std::uint64_t{work.shape.groups[0]} * work.shape.groups[1] * work.shape.groups[2];
  if (work.kind == command_kind::copy || work.kind == command_kind::fill)
    return divide_up(work.bytes, part_bytes(work));
  return 1;
}

std::size_t workspace_bytes(const command &launch) {
  const std::uint32_t *items = launch.shape.items;
  return workspace_bytes(*launch.code->code, std::size_t{items[0]} * items[1] * items[2], local_bytes_of(launch));
}

void run_groups(const command &launch, std::uint64_t first, std::uint64_t last, char *workspace) {
  char *local = workspace + margin;
  // Results must not depend on which thread ran a group, and the program's own may round or flush differently.
  const float_control control = current_float_control();
  const bool foreign = (control & ~sticky_flags) != ieee_control;
  if (foreign)
    set_float_control(ieee_control);
  const abi::cpu_entry entry = entry_of(*launch.code->code, launch.is_fast);
  entry(launch.payload, &launch.shape, first, last, local, local + local_bytes_of(launch));
  order_streaming_stores(); // large outputs are written past the caches, in any order
  if (foreign)
    set_float_control(control);
}

void execute(const command &work, std::uint64_t first, std::uint64_t last) {
  if (work.kind == command_kind::launch)
    return run_groups(work, first, last, workspace_of(workspace_bytes(work)));
  if (work.kind != command_kind::copy && work.kind != command_kind::fill)
    return;
  const std::size_t begin = first * part_bytes(work);
  const std::size_t bytes = std::min(last * part_bytes(work), work.bytes) - begin;
  char *target = static_cast<char *>(work.target) + begin;
  if (work.kind == command_kind::copy)
    std::memmove(target, static_cast<const char *>(work.source) + begin, bytes);
  else
    fill(target, bytes, static_cast<const char *>(work.payload), work.payload_size);
}

} // namespace sheath::runtime::cpu
