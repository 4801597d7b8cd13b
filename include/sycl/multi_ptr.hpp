// sycl::multi_ptr. Every pointer of a kernel is generic, so the address space is only a label.
#pragma once

#include <sycl/memory_model.hpp>

#include <string> // for the iterator tags; <iterator> is far larger

/// The address if it is in one of `spaces`, which has a bit for each `sycl::access::address_space`, or else null.
SHEATH_BUILTIN [[gnu::const]] void *__sheath_space_cast(const volatile void *address, unsigned spaces) noexcept;

namespace sycl {

template <class T>
struct remove_decoration {
  using type = T;
};
template <class T>
using remove_decoration_t = T;

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = Decorated == access::decorated::legacy;

  template <class U, access::address_space From>
  static constexpr bool widens_from =
      std::is_convertible_v<U *, T *> && (From == Space || Space == access::address_space::generic_space);
  template <class U, access::address_space From>
  static constexpr bool narrows_from =
      !widens_from<U, From> && (From == Space || From == access::address_space::generic_space) &&
      (std::is_convertible_v<U *, T *> ||
       (std::is_void_v<U> && std::is_convertible_v<T *, const void *> && std::is_const_v<T> >= std::is_const_v<U>));

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using pointer_t = T *;
  using const_pointer_t = const T *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  template <bool Legacy = is_legacy, detail::when<Legacy> = 0>
  multi_ptr(T *address) : address_(address) {}
  template <bool Legacy = is_legacy, detail::when<!Legacy> = 0>
  explicit multi_ptr(T *address) : address_(address) {}

  template <class U, access::address_space From, access::decorated D, detail::when<widens_from<U, From>> = 0>
  multi_ptr(const multi_ptr<U, From, D> &other) : address_(other.get()) {}
  template <class U, access::address_space From, access::decorated D, detail::when<narrows_from<U, From>> = 0>
  explicit multi_ptr(const multi_ptr<U, From, D> &other) : address_(static_cast<T *>(other.get())) {}

  /// From an accessor or a local accessor.
  template <class Accessor, class Own = typename Accessor::template accessor_ptr<access::decorated::no>,
            detail::when<widens_from<typename Own::value_type, Own::address_space>> = 0>
  multi_ptr(const Accessor &whole) : address_(whole.template get_multi_ptr<access::decorated::no>().get()) {}

  T *get() const { return address_; }
  T *get_raw() const { return address_; }
  T *get_decorated() const { return address_; }
  /// Indexing and comparing go through this.
  operator T *() const { return address_; }
  reference operator*() const { return *address_; }
  T *operator->() const { return address_; }
  void prefetch(std::size_t /*count*/) const {}

  friend multi_ptr &operator+=(multi_ptr &p, difference_type step) { return p = multi_ptr(p.address_ + step); }
  friend multi_ptr &operator-=(multi_ptr &p, difference_type step) { return p += -step; }
  friend multi_ptr &operator++(multi_ptr &p) { return p += 1; }
  friend multi_ptr &operator--(multi_ptr &p) { return p -= 1; }
  friend multi_ptr operator++(multi_ptr &p, int) { return ++p - 1; }
  friend multi_ptr operator--(multi_ptr &p, int) { return --p + 1; }

  template <class Step, detail::when<std::is_convertible_v<Step, difference_type>> = 0>
  friend multi_ptr operator+(multi_ptr p, const Step &step) {
    return p += step;
  }
  template <class Step, detail::when<std::is_convertible_v<Step, difference_type>> = 0>
  friend multi_ptr operator-(multi_ptr p, const Step &step) {
    return p -= step;
  }

#define SHEATH_NULL_ORDER(op)                                                                                          \
  friend bool operator op(const multi_ptr &p, std::nullptr_t) { return p.address_ op static_cast<T *>(nullptr); }      \
  friend bool operator op(std::nullptr_t, const multi_ptr &p) { return static_cast<T *>(nullptr) op p.address_; }
  SHEATH_NULL_ORDER(<)
  SHEATH_NULL_ORDER(>)
  SHEATH_NULL_ORDER(<=)
  SHEATH_NULL_ORDER(>=)
#undef SHEATH_NULL_ORDER

private:
  T *address_ = nullptr;
};

template <class Accessor, class Own = typename Accessor::template accessor_ptr<access::decorated::no>>
multi_ptr(Accessor) -> multi_ptr<typename Own::value_type, Own::address_space, access::decorated::no>;

#define SHEATH_POINTER_ALIASES(space)                                                                                  \
  template <class T, access::decorated Decorated = access::decorated::legacy>                                          \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decorated>;                                   \
  template <class T>                                                                                                   \
  using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                                     \
  template <class T>                                                                                                   \
  using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>
SHEATH_POINTER_ALIASES(global);
SHEATH_POINTER_ALIASES(local);
SHEATH_POINTER_ALIASES(private);
SHEATH_POINTER_ALIASES(generic);
SHEATH_POINTER_ALIASES(constant);
#undef SHEATH_POINTER_ALIASES

/// Null if the pointer leads to another space. Constant memory is global memory.
template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *address) {
#ifdef __SYCL_DEVICE_ONLY__
  using space = access::address_space;
  if constexpr (Space != space::generic_space)
    address = static_cast<T *>(__sheath_space_cast(
        address, 1U << static_cast<unsigned>(Space == space::constant_space ? space::global_space : Space)));
#endif
  return multi_ptr<T, Space, Decorated>(address);
}

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *address) {
  return address_space_cast<Space, Decorated>(address);
}

} // namespace sycl
