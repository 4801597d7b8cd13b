// Memory orders, scopes, address spaces and fences.
#pragma once

#include <sheath/abi/builtins.hpp>
#include <sycl/detail/config.hpp>

namespace sycl {

/// The values of these two are those of `sheath::abi::order` and `sheath::abi::scope`.
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace access {
enum class address_space { global_space, local_space, constant_space, private_space, generic_space };
enum class decorated { no, yes, legacy };
/// The values are those of `sheath::abi::fence`.
enum class fence_space { local_space = 1, global_space = 2, global_and_local = 3 };
} // namespace access

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order != memory_order::relaxed)
    __sheath_fence(static_cast<sheath::abi::order>(order), static_cast<sheath::abi::scope>(scope));
}

} // namespace sycl
