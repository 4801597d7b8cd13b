// A kernel's access to one end of a pipe.
#pragma once

#include <sycl/handler.hpp>
#include <sycl/pipe_reservation.hpp>

namespace sycl {
namespace detail {

template <class T, access_mode Mode, target Target>
class pipe_access {
  static_assert(Mode == access_mode::read || Mode == access_mode::write,
                "an accessor either reads a pipe or writes it; use access::mode::read or access::mode::write");
  using self = accessor<T, 1, Mode, Target>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  static constexpr access_mode mode = Mode;
  static constexpr bool is_blocking = Target == target::blocking_pipe;

  template <class Pipe, when<std::is_same_v<typename Pipe::value_type, T>> = 0>
  pipe_access(Pipe &used, handler &group) : state_(used.open(inside::state(group), Mode == access_mode::write)) {}

  /// Whether the last read or write took place.
  explicit operator bool() const { return succeeded_; }

  const self &write(const T &value) const {
    static_assert(Mode == access_mode::write, "this accessor reads its pipe");
    if (find_element()) {
      for_each_word([&](std::size_t offset, auto bytes) {
        std::uint64_t bits = 0;
        __builtin_memcpy(&bits, reinterpret_cast<const char *>(__builtin_addressof(value)) + offset, bytes());
        __sheath_pipe_store(state_.end, offset, bytes(), bits);
      });
      __sheath_pipe_advance(state_.end, sizeof(T));
    }
    return static_cast<const self &>(*this);
  }

  /// Leaves `value` as it is if nothing is read.
  const self &read(T &value) const {
    if (find_element())
      take(__builtin_addressof(value));
    return static_cast<const self &>(*this);
  }

  T read() const {
    static_assert(is_blocking, "this read may find nothing; use read(value), or access::target::blocking_pipe");
    union uninitialised {
      uninitialised() {} // NOLINT(modernize-use-equals-default): T need not have a default constructor
      T value;
    } taken;
    find_element();
    take(__builtin_addressof(taken.value));
    return taken.value;
  }

  const self &operator<<(const T &value) const { return write(value); }
  const self &operator>>(T &value) const { return read(value); }

  pipe_reservation<self> reserve(std::size_t count) const { return {static_cast<const self &>(*this), count}; }

  std::size_t capacity() const { return state_.capacity; }
  /// What a reader could take now; for a writer, the capacity less what it could add now.
  std::size_t size() const {
    const std::size_t ready = state_.request(sheath::abi::pipe_request::count);
    return Mode == access_mode::read ? ready : capacity() - ready;
  }
  bool empty() const { return size() == 0; }
  bool full() const { return size() == capacity(); }

private:
  friend inside;

  bool find_element() const {
    if constexpr (is_blocking)
      __sheath_pipe_await(state_.end);
    return succeeded_ = is_blocking || __sheath_pipe_poll(state_.end) != 0;
  }

  void take(void *value) const {
    static_assert(Mode == access_mode::read, "this accessor writes its pipe");
    for_each_word([&](std::size_t offset, auto bytes) {
      const std::uint64_t bits = __sheath_pipe_load(state_.end, offset, bytes());
      __builtin_memcpy(static_cast<char *>(value) + offset, &bits, bytes());
    });
    __sheath_pipe_advance(state_.end, sizeof(T));
  }

  /// A small element takes no loop, so that it stays in registers.
  template <std::size_t Offset = 0, class Visit>
  static void for_each_word(const Visit &visit) {
    constexpr std::size_t left = sizeof(T) - Offset;
    constexpr unsigned bytes = left < 8 ? left : 8;
    if constexpr (left > 128) {
      for (std::size_t offset = 0; offset + bytes <= sizeof(T); offset += bytes)
        visit(offset, std::integral_constant<unsigned, bytes>());
      for_each_word<sizeof(T) - sizeof(T) % bytes>(visit);
    } else if constexpr (left > 0) {
      visit(Offset, std::integral_constant<unsigned, bytes>());
      for_each_word<Offset + bytes>(visit);
    }
  }

  pipe_handle state_;
  mutable bool succeeded_ = false;
};

} // namespace detail

template <class T, access_mode Mode>
class accessor<T, 1, Mode, target::pipe> : public detail::pipe_access<T, Mode, target::pipe> {
public:
  using detail::pipe_access<T, Mode, target::pipe>::pipe_access;
};

template <class T, access_mode Mode>
class accessor<T, 1, Mode, target::blocking_pipe> : public detail::pipe_access<T, Mode, target::blocking_pipe> {
public:
  using detail::pipe_access<T, Mode, target::blocking_pipe>::pipe_access;
};

} // namespace sycl
