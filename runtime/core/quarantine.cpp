#include "core/quarantine.hpp"

#include "core/scheduler.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <sys/resource.h>

namespace sheath::runtime {
namespace {

constexpr std::size_t most_blocks = 256;
constexpr std::size_t most_bytes = std::size_t{64} << 20;
/// A larger block is held back only if its device can keep the addresses without the memory.
constexpr std::size_t largest_block = most_bytes / 2;
constexpr std::size_t weight_of_addresses = most_bytes / 4;
/// Under a limit on its addresses, a process can ill afford the holes that larger blocks would leave in its heap.
constexpr std::size_t largest_under_limit = 4096;

/// Blocks of one size are offered for reuse once there are this many, with this many bytes.
constexpr std::size_t enough_alike = 4;
constexpr std::size_t enough_alike_bytes = std::size_t{2} << 20;

struct block_list {
  block *first = nullptr;
  block *last = nullptr;
  std::size_t count = 0;
  std::size_t weight = 0;

  void push(block &added) {
    added.next = nullptr;
    (count++ != 0 ? last->next : first) = &added;
    last = &added;
    weight += added.weight;
  }

  block &pop() {
    --count;
    weight -= first->weight;
    return *std::exchange(first, first->next);
  }
};

struct freed_blocks {
  std::mutex lock;
  block_list held;
  block_list leaving;
};

constinit freed_blocks freed_so_far;

bool is_unused(const block &freed) { return scheduler::finished_up_to(freed.last_user); }

bool has_address_limit() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  });
}

/// Zero if the block cannot be held back.
std::size_t weigh(const block &freed) {
  if (freed.visible.bytes > largest_under_limit && has_address_limit())
    return 0;
  if (freed.visible.bytes <= largest_block)
    return freed.visible.bytes;
  return is_unused(freed) && freed.visible.home->keep_only_addresses(freed.visible) ? weight_of_addresses : 0;
}

} // namespace

void retire(block &freed, bool holds_back) {
  freed.last_user = scheduler::last_serial();
  freed.weight = holds_back ? weigh(freed) : 0;
  auto &[mutex, held, leaving] = freed_so_far;
  const std::scoped_lock lock(mutex);
  (freed.weight != 0 ? held : leaving).push(freed);
  while (held.count > most_blocks || held.weight > most_bytes)
    leaving.push(held.pop());
}

void offer_for_reuse(std::size_t bytes) {
  if (bytes <= enough_alike_bytes / most_blocks)
    return;
  auto &[mutex, held, leaving] = freed_so_far;
  const std::scoped_lock lock(mutex);
  std::size_t alike = 0;
  const block *oldest = nullptr;
  for (const block *each = held.first; each != nullptr; each = each->next)
    if (each->visible.bytes == bytes && alike++ == 0)
      oldest = each;
  if (alike < enough_alike || alike * bytes < enough_alike_bytes)
    return;
  for (std::size_t left = held.count; left != 0; --left) {
    block &each = held.pop();
    (&each == oldest ? leaving : held).push(each);
  }
}

status release_retired() {
  auto &[mutex, held, leaving] = freed_so_far;
  for (;;) {
    std::unique_lock lock(mutex);
    if (leaving.count == 0 || !is_unused(*leaving.first))
      return status::success;
    block &gone = leaving.pop();
    lock.unlock();
    SHEATH_TRY(release_block(gone));
  }
}

bool release_held_memory() {
  auto &[mutex, held, leaving] = freed_so_far;
  block_list unused;
  std::unique_lock lock(mutex);
  for (block_list *list : {&held, &leaving})
    for (std::size_t left = list->count; left != 0; --left) {
      block &each = list->pop();
      (is_unused(each) ? unused : *list).push(each);
    }
  lock.unlock();
  bool released = false;
  while (unused.count != 0)
    released |= release_block(unused.pop()) == status::success;
  return released;
}

} // namespace sheath::runtime
