#include "guards/bounds.hpp"

#include "core/allocations.hpp"

#include <algorithm>

namespace sheath::runtime::guards {
namespace {

/// Linux maps nothing below this, so such a pointer is null with an offset.
constexpr std::uintptr_t lowest_address = 4096;

/// Memory that the runtime does not know may be anywhere. Sums of this still fit a signed word.
constexpr std::int64_t far = std::int64_t{1} << 61;

/// In bytes from a pointer. `after` is negative for one that is past the end.
struct room {
  std::int64_t before = far, after = far;
};

room room_in(std::uintptr_t address, std::uintptr_t start, std::size_t bytes) {
  return {static_cast<std::int64_t>(address - start), static_cast<std::int64_t>(start + bytes - address)};
}

} // namespace

std::int64_t room_after(std::uintptr_t address) {
  if (address < lowest_address)
    return 0;
  extent around{};
  const bool is_known = find_extent(reinterpret_cast<const void *>(address), around) &&
                        around.kind == extent_kind::usm && !around.is_freed;
  return is_known ? std::max<std::int64_t>(room_in(address, around.start, around.bytes).after, 0) : abi::too_large;
}

abi::bounds bounds_of(const command &launch, const abi::guarded_pointer &pointer, std::uintptr_t address,
                      const std::int64_t *values) {
  room found;
  if (launch.code->code->arguments[pointer.argument].kind == abi::argument_kind::local) {
    found = room_in(address, 0, launch.local_bytes);
  } else if (address < lowest_address) {
    return abi::null_bounds;
  } else if (extent around{}; find_extent(reinterpret_cast<const void *>(address), around)) {
    if (around.is_freed)
      return abi::freed_bounds;
    // A buffer may borrow host memory of which the program has pinned only a part.
    if (around.kind == extent_kind::usm || values[pointer.extent_after] == abi::too_large)
      found = room_in(address, around.start, around.bytes);
  }
  const std::int64_t before = values[pointer.extent_before], after = values[pointer.extent_after];
  if (before != abi::too_large && after != abi::too_large)
    found = {std::min(found.before, before), std::min(found.after, after)};
  if (found.before < 0 || found.before + found.after <= 0)
    return {};
  abi::bounds limits{static_cast<std::uint64_t>(found.before), static_cast<std::uint64_t>(found.before + found.after)};
  const abi::guards &guards = *launch.code->code->guarded;
  if (guards.header_offset != 0 && found.after >= 0) {
    const std::uint64_t element = guards.regions[&pointer - guards.pointers].element_size;
    limits.elements_before = std::min<std::uint64_t>(limits.before / element, INT32_MAX);
    limits.elements_after = std::min<std::uint64_t>(found.after / element, UINT32_MAX);
  }
  return limits;
}

} // namespace sheath::runtime::guards
