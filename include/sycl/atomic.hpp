// sycl::atomic of SYCL 1.2.1, which accessors with `access_mode::atomic` give.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space Space = access::address_space::global_space>
class atomic : public atomic_ref<T, memory_order::relaxed, memory_scope::device, Space> {
public:
  template <access::decorated Decorated>
  atomic(multi_ptr<T, Space, Decorated> address) : atomic::atomic_ref(*address) {}
};

#define SHEATH_FREE_ATOMIC(name)                                                                                       \
  template <class T, access::address_space Space, class... Arguments>                                                  \
  auto atomic_##name(atomic<T, Space> object, Arguments &&...arguments) {                                              \
    return object.name(std::forward<Arguments>(arguments)...);                                                         \
  }
SHEATH_FREE_ATOMIC(load)
SHEATH_FREE_ATOMIC(store)
SHEATH_FREE_ATOMIC(exchange)
SHEATH_FREE_ATOMIC(compare_exchange_strong)
SHEATH_FREE_ATOMIC(fetch_add)
SHEATH_FREE_ATOMIC(fetch_sub)
SHEATH_FREE_ATOMIC(fetch_and)
SHEATH_FREE_ATOMIC(fetch_or)
SHEATH_FREE_ATOMIC(fetch_xor)
SHEATH_FREE_ATOMIC(fetch_min)
SHEATH_FREE_ATOMIC(fetch_max)
#undef SHEATH_FREE_ATOMIC

} // namespace sycl
