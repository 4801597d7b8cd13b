#include "core/heap.hpp"

#include "core/sync.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace sheath::runtime {
namespace {

constexpr std::size_t store_bytes = std::size_t{8} << 20;

/// AddressSanitizer sees misuse and leaks only on the heap.
constexpr bool prefers_heap = __has_feature(address_sanitizer);

alignas(payload_alignment) unsigned char store[store_bytes];

/// Pieces have powers of two as sizes. One that comes back serves only its own size again.
struct store_state {
  short_mutex lock;
  std::atomic<std::size_t> used{0};
  void *returned[64] = {}; ///< by the exponent of their size; each begins with the address of the next
};

constinit store_state pieces;
std::atomic<bool> sealed{false};

unsigned exponent_for(std::size_t bytes) { return std::bit_width(std::max(bytes, alignof(std::max_align_t)) - 1); }

void *require_memory(void *start) {
  if (start == nullptr)
    report_fault({status::memory_allocation, "the host has no memory left for the runtime's own data"});
  return start;
}

void *take_piece(unsigned exponent) {
  const std::scoped_lock lock(pieces.lock);
  if (void *&first = pieces.returned[exponent]; first != nullptr)
    return std::exchange(first, *static_cast<void **>(first));
  const std::size_t bytes = std::size_t{1} << exponent;
  const std::size_t offset = round_up(pieces.used, std::min(bytes, payload_alignment));
  if (bytes > store_bytes - offset)
    return nullptr;
  pieces.used = offset + bytes;
  return store + offset;
}

} // namespace

bool is_sealed() { return sealed.load(std::memory_order_acquire); }
void mark_sealed() { sealed = true; }

void refuse_if_sealed(const char *attempt) noexcept {
  if (is_sealed())
    report_fault({fail(status::sealed, "%s is not allowed after sheath::seal()", attempt), last_message()});
}

void *take_from_heap(std::size_t bytes) {
  refuse_if_sealed("growing the runtime's tables");
  return require_memory(std::malloc(bytes));
}

void *take_from_store(std::size_t bytes) noexcept {
  if (void *piece = !prefers_heap || is_sealed() ? take_piece(exponent_for(bytes)) : nullptr)
    return piece;
  refuse_if_sealed("outgrowing the runtime's store");
  return require_memory(std::aligned_alloc(payload_alignment, round_up(bytes, payload_alignment)));
}

void give_to_store(void *start, std::size_t bytes) noexcept {
  if (address_of(start) - address_of(store) >= store_bytes)
    return std::free(start);
  const std::scoped_lock lock(pieces.lock);
  *static_cast<void **>(start) = std::exchange(pieces.returned[exponent_for(bytes)], start);
}

bool store_has_room() { return pieces.used.load(std::memory_order_relaxed) <= store_bytes / 2; }

} // namespace sheath::runtime
