// What kernels ask of a pipe beyond passing one element: counts and reservations.
#include "core/support.hpp"
#include "pipes/fibres.hpp"
#include "pipes/ring.hpp"

#include <sheath/pipe_runtime.hpp>

namespace sheath::runtime::pipes {
namespace {

auto *find_reservation(abi::pipe_end &end, std::uint64_t ticket) {
  auto *found = std::ranges::find_if(end.reservations, [&](const auto &each) { return each.ticket == ticket; });
  return found != std::end(end.reservations) ? found : nullptr;
}

void note_oldest_reservation(abi::pipe_end &end) {
  std::uint64_t oldest = 0;
  for (const auto &each : end.reservations)
    oldest = std::min(oldest - 1, each.ticket - 1) + 1; // no ticket counts as the latest
  __atomic_store_n(&end.held, oldest, __ATOMIC_RELEASE);
}

std::uint64_t reserve(abi::pipe_end &end, std::uint64_t elements, bool blocks) {
  auto *entry = find_reservation(end, 0);
  if (entry == nullptr && blocks)
    report_fault({fail(status::kernel, "a kernel has more than %u open reservations at one end of a pipe",
                       abi::max_reservations),
                  last_message()});
  const std::uint64_t bytes = std::min(elements, end.ring_bytes + 1) * end.element_bytes;
  if (entry == nullptr || ready_bytes(end) < bytes)
    suspend(end, blocks ? bytes : 0);
  if (entry == nullptr || ready_bytes(end) < bytes)
    return 0;
  note_refill();
  *entry = {end.position + 1, 1};
  note_oldest_reservation(end);
  end.limit = end.position + bytes;
  __atomic_store_n(&end.position, end.limit, __ATOMIC_RELEASE);
  return entry->ticket;
}

/// A ticket that is not found has been committed through another copy.
void update_reservation(abi::pipe_end &end, abi::pipe_request what, std::uint64_t ticket) {
  auto *entry = find_reservation(end, ticket);
  if (entry == nullptr)
    return;
  if (what == abi::pipe_request::copy) {
    ++entry->copies;
  } else if (what == abi::pipe_request::commit || --entry->copies == 0) {
    *entry = {};
    note_oldest_reservation(end);
  }
}

} // namespace

void connect(abi::pipe_end &reader, abi::pipe_end &writer, void *ring, std::size_t element_bytes,
             std::size_t capacity) noexcept {
  const std::uint64_t bytes = element_bytes * capacity;
  reader = {
      .origin = address_of(ring), .seam = bytes, .other = &writer, .element_bytes = element_bytes, .ring_bytes = bytes};
  writer = reader;
  writer.other = &reader;
  writer.lead = bytes;
}

} // namespace sheath::runtime::pipes

unsigned long __sheath_pipe_request(unsigned long address, sheath::abi::pipe_request what,
                                    unsigned long operand) noexcept {
  using namespace sheath::runtime;
  using enum sheath::abi::pipe_request;
  auto &end = *reinterpret_cast<sheath::abi::pipe_end *>(address);
  if (what == overrun)
    sheath::report_fault(
        {fail(status::kernel, "a kernel uses element %lu of a pipe's reservation, which is shorter", operand),
         last_message()});
  if (what == count) {
    pipes::suspend(end, 0);
    return pipes::ready_bytes(end) / end.element_bytes;
  }
  if (what == reserve || what == try_reserve)
    return pipes::reserve(end, operand, what == reserve);
  pipes::update_reservation(end, what, operand);
  return 0;
}

// A function that kernels call is compiled for the host too, so the built-ins must link there.
void __sheath_pipe_await(unsigned long) noexcept { sheath::runtime::pipes::outside_kernel(); }
unsigned __sheath_pipe_poll(unsigned long) noexcept { sheath::runtime::pipes::outside_kernel(); }
unsigned long __sheath_pipe_load(unsigned long, unsigned long, unsigned) noexcept {
  sheath::runtime::pipes::outside_kernel();
}
void __sheath_pipe_store(unsigned long, unsigned long, unsigned, unsigned long) noexcept {
  sheath::runtime::pipes::outside_kernel();
}
void __sheath_pipe_advance(unsigned long, unsigned long) noexcept { sheath::runtime::pipes::outside_kernel(); }
