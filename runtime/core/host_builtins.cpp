// The kernel built-ins as the host sees them. A function that kernels call is compiled for the host too, so they must
// link; only the atomics make sense there.
#include <sheath/abi/hierarchy.hpp>
#include <sheath/fault.hpp>

#include <atomic>
#include <bit>
#include <cmath>

namespace {

using sheath::abi::atomic_op;
using sheath::abi::order;
using sheath::abi::scope;

[[noreturn]] void outside_kernel() {
  sheath::report_fault({sheath::status_code::invalid, "a work-item or group function was called outside a kernel"});
}

template <class Float, class Bits>
Bits combine(atomic_op op, Bits old, Bits operand) {
  using signed_bits = std::make_signed_t<Bits>;
  const bool signed_less = static_cast<signed_bits>(operand) < static_cast<signed_bits>(old);
  const auto a = std::bit_cast<Float>(old);
  const auto b = std::bit_cast<Float>(operand);
  switch (op) {
  case atomic_op::add:
    return old + operand;
  case atomic_op::subtract:
    return old - operand;
  case atomic_op::bit_and:
    return old & operand;
  case atomic_op::bit_or:
    return old | operand;
  case atomic_op::bit_xor:
    return old ^ operand;
  case atomic_op::signed_min:
    return signed_less ? operand : old;
  case atomic_op::signed_max:
    return signed_less ? old : operand;
  case atomic_op::unsigned_min:
    return operand < old ? operand : old;
  case atomic_op::unsigned_max:
    return operand < old ? old : operand;
  case atomic_op::float_add:
    return std::bit_cast<Bits>(a + b);
  case atomic_op::float_min:
    return std::bit_cast<Bits>(std::fmin(a, b));
  case atomic_op::float_max:
    return std::bit_cast<Bits>(std::fmax(a, b));
  default:
    return operand;
  }
}

template <class Float, class Bits>
Bits update(void *address, atomic_op op, Bits operand) {
  const std::atomic_ref<Bits> word(*static_cast<Bits *>(address));
  Bits old = word.load();
  while (op != atomic_op::load && !word.compare_exchange_weak(old, combine<Float>(op, old, operand))) {
  }
  return old;
}

template <class Bits>
Bits compare_exchange(void *address, Bits expected, Bits desired) {
  std::atomic_ref<Bits>(*static_cast<Bits *>(address)).compare_exchange_strong(expected, desired);
  return expected;
}

} // namespace

unsigned __sheath_local_id(unsigned) noexcept { outside_kernel(); }
unsigned __sheath_local_size(unsigned) noexcept { outside_kernel(); }
unsigned __sheath_group_id(unsigned) noexcept { outside_kernel(); }
unsigned __sheath_group_count(unsigned) noexcept { outside_kernel(); }
unsigned __sheath_lane() noexcept { outside_kernel(); }
void __sheath_barrier(unsigned) noexcept { outside_kernel(); }
void __sheath_sub_group_barrier(unsigned) noexcept { outside_kernel(); }
unsigned __sheath_shuffle(unsigned, unsigned, unsigned) noexcept { outside_kernel(); }
unsigned __sheath_ballot(unsigned, unsigned) noexcept { outside_kernel(); }
void *__sheath_group_words() noexcept { outside_kernel(); }

sheath::abi::group_form __sheath_group_form() noexcept { outside_kernel(); }
unsigned __sheath_launched_id(unsigned) noexcept { outside_kernel(); }
void __sheath_mark_size(unsigned, unsigned long) noexcept { outside_kernel(); }
void __sheath_mark_begin() noexcept { outside_kernel(); }
void __sheath_mark_end() noexcept { outside_kernel(); }
void __sheath_mark_own(const void *, unsigned long) noexcept { outside_kernel(); }

unsigned __sheath_atomic32(void *address, atomic_op op, unsigned operand, order, scope) noexcept {
  return update<float>(address, op, operand);
}

unsigned long __sheath_atomic64(void *address, atomic_op op, unsigned long operand, order, scope) noexcept {
  return update<double>(address, op, operand);
}

unsigned __sheath_compare_exchange32(void *address, unsigned expected, unsigned desired, order, scope) noexcept {
  return compare_exchange(address, expected, desired);
}

unsigned long __sheath_compare_exchange64(void *address, unsigned long expected, unsigned long desired, order,
                                          scope) noexcept {
  return compare_exchange(address, expected, desired);
}

void __sheath_fence(order, scope) noexcept { std::atomic_thread_fence(std::memory_order_seq_cst); }
