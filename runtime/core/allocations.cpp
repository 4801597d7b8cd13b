#include "core/allocations.hpp"

#include "core/device.hpp"
#include "core/heap.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

namespace sheath::runtime {
namespace {

using address_range = std::pair<std::uintptr_t, std::uintptr_t>;

/// What the table said of one pointer.
struct answer {
  const void *pointer;
  std::uint64_t version;
  std::uintptr_t start;
  std::size_t bytes; ///< zero if the pointer leads into nothing
  std::uintptr_t next_start;
  extent_kind kind;
  bool is_freed;
};

struct allocation_table {
  std::mutex lock;
  std::map<std::uintptr_t, block, std::less<>, heap_allocator<std::pair<const std::uintptr_t, block>>> blocks;
  std::multiset<address_range, std::less<>, heap_allocator<address_range>> pinned;

  block *block_at(std::uintptr_t address) {
    auto after = blocks.upper_bound(address);
    if (after == blocks.begin())
      return nullptr;
    --after;
    return address - after->first < after->second.visible.bytes + allocation_gap / 2 ? &after->second : nullptr;
  }

  /// Empty if the address is not in a pinned range. What follows such a range is some other object of the program.
  address_range pinned_at(std::uintptr_t address) const {
    address_range joined{};
    for (const auto &[begin, end] : pinned) {
      if (begin <= joined.second)
        joined.second = std::max(joined.second, end);
      else if (begin <= address)
        joined = {begin, end};
      else
        break;
    }
    return address < joined.second ? joined : address_range{};
  }

  answer look_up(const void *pointer) {
    const std::scoped_lock held(lock);
    const std::uintptr_t address = address_of(pointer);
    const auto next = blocks.upper_bound(address);
    const std::uintptr_t next_start = next != blocks.end() ? next->first : UINTPTR_MAX;
    const std::uint64_t version = allocations_version;
    if (const block *found = block_at(address))
      return {pointer,          version,        address_of(found->visible.start), found->visible.bytes, next_start,
              extent_kind::usm, found->is_freed};
    const auto [begin, end] = pinned_at(address);
    return {pointer, version, begin, end - begin, next_start, extent_kind::pinned, false};
  }
};

allocation_table &table() { return immortal<allocation_table>(); }

const answer &ask(const void *pointer) {
  constexpr unsigned index_bits = 7;
  static thread_local answer remembered[1U << index_bits];
  answer &slot = remembered[address_of(pointer) * 0x9e37'79b9'7f4a'7c15 >> (64 - index_bits)];
  if (slot.pointer != pointer || slot.version != allocations_version.load(std::memory_order_acquire))
    slot = table().look_up(pointer);
  return slot;
}

source_place place_of_free(const void *pointer) {
  const std::scoped_lock lock(table().lock);
  const block *found = table().block_at(address_of(pointer));
  return found != nullptr ? found->freed_at : source_place{};
}

} // namespace

std::atomic<std::uint64_t> allocations_version{1};

bool find_extent(const void *pointer, extent &found) {
  const answer &known = ask(pointer);
  found = {known.start, known.bytes, known.kind, known.is_freed, {}};
  if (known.is_freed)
    found.freed_at = place_of_free(pointer);
  return known.bytes != 0;
}

std::uintptr_t next_allocation(const void *pointer) { return ask(pointer).next_start; }

bool find_allocation(const void *inside, allocation &found) noexcept {
  const std::scoped_lock lock(table().lock);
  const block *around = table().block_at(address_of(inside));
  if (around == nullptr || around->is_freed)
    return false;
  found = around->visible;
  return address_of(inside) - address_of(found.start) < found.bytes;
}

void add_block(const allocation &visible, void *whole) {
  const std::scoped_lock lock(table().lock);
  table().blocks[address_of(visible.start)] = {.visible = visible, .whole = whole};
  ++allocations_version;
}

status mark_freed(const void *start, source_place where, block *&freed) {
  const std::scoped_lock lock(table().lock);
  freed = table().block_at(address_of(start));
  if (freed == nullptr)
    return fail_at(where, status::invalid, "%p is not the start of a live USM allocation, so it cannot be freed",
                   start);
  if (freed->is_freed)
    return fail_at(where, status::invalid, "double free of an allocation of %zu bytes, which was freed at %s",
                   freed->visible.bytes, place_text(freed->freed_at).letters);
  if (freed->visible.start != start)
    return fail_at(where, status::invalid, "free of a pointer to byte %zu of an allocation of %zu, not to its start",
                   address_of(start) - address_of(freed->visible.start), freed->visible.bytes);
  freed->is_freed = true;
  freed->freed_at = where;
  ++allocations_version;
  return status::success;
}

status release_block(block &freed) {
  // Another thread may be given the same address as soon as the device has it back.
  std::unique_lock lock(table().lock);
  auto entry = table().blocks.extract(address_of(freed.visible.start));
  ++allocations_version;
  lock.unlock();
  const status outcome = freed.visible.home->release(freed.visible.kind, freed.whole);
  if (outcome != status::success) {
    lock.lock();
    table().blocks.insert(std::move(entry));
    ++allocations_version;
  }
  return outcome;
}

void add_pinned(const void *start, std::size_t bytes) {
  const std::scoped_lock lock(table().lock);
  table().pinned.emplace(address_of(start), address_of(start) + bytes);
  ++allocations_version;
}

void remove_pinned(const void *start, std::size_t bytes) {
  const std::scoped_lock lock(table().lock);
  const auto found = table().pinned.find(address_range(address_of(start), address_of(start) + bytes));
  if (found != table().pinned.end())
    table().pinned.erase(found);
  ++allocations_version;
}

} // namespace sheath::runtime
