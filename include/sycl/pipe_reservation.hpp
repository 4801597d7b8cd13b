// sycl::pipe_reservation: a run of a pipe's elements, to be written or read in any order.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/pipe_state.hpp>

namespace sycl {
namespace detail {

/// Walks a run of elements that may go round the end of a ring.
template <class T>
class ring_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  ring_iterator() = default;
  /// `at` is less than two times round the ring.
  ring_iterator(const pipe_handle &pipe, std::size_t at) : ring_(pipe.ring), capacity_(pipe.capacity), at_(at) {}

  T &operator*() const { return reinterpret_cast<T *>(ring_)[at_ < capacity_ ? at_ : at_ - capacity_]; }
  T *operator->() const { return &**this; }
  T &operator[](difference_type step) const { return *(*this + step); }

  ring_iterator &operator+=(difference_type step) {
    at_ += step;
    return *this;
  }
  ring_iterator &operator-=(difference_type step) { return *this += -step; }
  ring_iterator &operator++() { return *this += 1; }
  ring_iterator &operator--() { return *this -= 1; }
  ring_iterator operator++(int) { return ++*this - 1; }
  ring_iterator operator--(int) { return --*this + 1; }
  friend ring_iterator operator+(ring_iterator from, difference_type step) { return from += step; }
  friend ring_iterator operator+(difference_type step, ring_iterator from) { return from += step; }
  friend ring_iterator operator-(ring_iterator from, difference_type step) { return from -= step; }
  friend difference_type operator-(const ring_iterator &a, const ring_iterator &b) { return a.at_ - b.at_; }

  friend bool operator==(const ring_iterator &a, const ring_iterator &b) { return a.at_ == b.at_; }
  friend bool operator!=(const ring_iterator &a, const ring_iterator &b) { return a.at_ != b.at_; }
  friend bool operator<(const ring_iterator &a, const ring_iterator &b) { return a.at_ < b.at_; }
  friend bool operator>(const ring_iterator &a, const ring_iterator &b) { return a.at_ > b.at_; }
  friend bool operator<=(const ring_iterator &a, const ring_iterator &b) { return a.at_ <= b.at_; }
  friend bool operator>=(const ring_iterator &a, const ring_iterator &b) { return a.at_ >= b.at_; }

private:
  std::uint64_t ring_ = 0;
  std::size_t capacity_ = 0;
  std::size_t at_ = 0;
};

} // namespace detail

/// The other end gets the elements, or their room, at `commit` or when the last copy goes, and after those of every
/// earlier reservation.
template <class Accessor>
class pipe_reservation {
  using request = sheath::abi::pipe_request;

public:
  using accessor_type = Accessor;
  using value_type = typename Accessor::value_type;
  using element_type = std::conditional_t<Accessor::mode == access_mode::read, const value_type, value_type>;
  using reference = element_type &;
  using const_reference = const value_type &;
  using iterator = detail::ring_iterator<element_type>;
  using const_iterator = detail::ring_iterator<const value_type>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  pipe_reservation() = default;

  /// Through an accessor that does not block, it is false if the pipe lacks the elements or the room.
  pipe_reservation(const Accessor &through, std::size_t count) : pipe_(detail::inside::state(through)) {
    if (count != 0)
      ticket_ = pipe_.request(Accessor::is_blocking ? request::reserve : request::try_reserve, count);
    is_valid_ = count == 0 || ticket_ != 0;
    size_ = is_valid_ ? count : 0;
    first_ = (ticket_ - 1) / sizeof(value_type) % pipe_.capacity;
  }

  pipe_reservation(const pipe_reservation &other)
      : pipe_(other.pipe_), ticket_(other.ticket_), first_(other.first_), size_(other.size_),
        is_valid_(other.is_valid_) {
    tell(request::copy);
  }
  pipe_reservation &operator=(pipe_reservation other) {
    std::swap(pipe_, other.pipe_);
    std::swap(ticket_, other.ticket_);
    first_ = other.first_;
    size_ = other.size_;
    is_valid_ = other.is_valid_;
    return *this;
  }
  ~pipe_reservation() { tell(request::drop); }

  explicit operator bool() const { return is_valid_; }
  std::size_t size() const { return size_; }

  /// No copy may touch the elements afterwards.
  void commit() const { tell(request::commit); }

  reference operator[](std::size_t index) const {
    if (index >= size_)
      pipe_.request(request::overrun, index);
    return begin()[index];
  }

  iterator begin() const { return {pipe_, first_}; }
  iterator end() const { return {pipe_, first_ + size_}; }
  const_iterator cbegin() const { return {pipe_, first_}; }
  const_iterator cend() const { return {pipe_, first_ + size_}; }
  reverse_iterator rbegin() const { return reverse_iterator(end()); }
  reverse_iterator rend() const { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const { return const_reverse_iterator(cbegin()); }

private:
  void tell(request what) const {
    if (ticket_ != 0)
      pipe_.request(what, ticket_);
  }

  detail::pipe_handle pipe_;
  std::uint64_t ticket_ = 0;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  bool is_valid_ = false;
};

/// For `pipe_reservation<decltype(a)>`, where the accessor `a` is a constant.
template <class Accessor>
class pipe_reservation<const Accessor> : public pipe_reservation<Accessor> {
public:
  using pipe_reservation<Accessor>::pipe_reservation;
  pipe_reservation() = default;
  pipe_reservation(const pipe_reservation<Accessor> &other) : pipe_reservation<Accessor>(other) {}
};

} // namespace sycl
