// A USMBuffer that lasts as long as a scope, and takes its contents from the host and gives them back.
// Provides: USMArray USMHostView copy_view fill_view
#ifndef SHEATH_USM_ARRAY_HPP
#define SHEATH_USM_ARRAY_HPP

#include "usm_view.hpp"

#include <iterator>
#include <vector>

namespace sheath {

/// The host's view of an array in shared memory. Making it waits for the array's queue.
template <class T, int D = 1, sycl::access_mode Mode = portable::usual_mode<T>>
class USMHostView : public USMView<T, D, Mode> {
public:
  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMHostView(const USMArray<U, D> &array, sycl::range<D> box, sycl::id<D> corner, Tag /*mode*/ = {})
      : USMView<T, D, Mode>(array, box, corner) {
    array.wait();
  }
  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMHostView(const USMArray<U, D> &array, sycl::range<D> box, Tag /*mode*/ = {})
      : USMHostView(array, box, sycl::id<D>()) {}
  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMHostView(const USMArray<U, D> &array, Tag /*mode*/ = {}) : USMView<T, D, Mode>(array) {
    array.wait();
  }
  template <class U, sycl::access_mode From>
  USMHostView(const USMHostView<U, D, From> &other) : USMView<T, D, Mode>(other) {}

  auto *get_pointer() const { return this->origin(); }
};

template <class T, int D, class... Rest>
USMHostView(const USMArray<T, D> &, Rest...) -> USMHostView<T, D, portable::mode_among<T, Rest...>>;

/// Its commands all go to one in-order queue. The constructor allocates and copies in. The destructor waits, copies
/// back if a view could write, and frees. A copy or a part of it owns nothing, and must not outlive it.
template <class T, int D = 1>
class USMArray {
  using element = std::remove_const_t<T>;
  static constexpr sycl::usm::alloc on_device = sycl::usm::alloc::device;

public:
  using value_type = T;

  USMArray(const sycl::queue &queue, sycl::range<D> extent, sycl::usm::alloc kind = on_device)
      : queue_(queue), extent_(extent), memory_(kind == on_device ? device_buffer<element>(extent.size(), queue)
                                                                  : shared_buffer<element>(extent.size(), queue)) {}

  template <class Host>
  USMArray(const sycl::queue &queue, Host *host, sycl::range<D> extent, sycl::usm::alloc kind = on_device)
      : USMArray(queue, extent, kind) {
    copy_in(host);
    if constexpr (!std::is_const_v<Host>)
      final_data_ = host;
  }

  template <class Container, class = decltype(std::data(std::declval<Container &>()))>
  USMArray(const sycl::queue &queue, Container &host, sycl::usm::alloc kind = on_device)
      : USMArray(queue, std::data(host), sycl::range<D>(std::size(host)), kind) {}

  template <class Iterator, class = typename std::iterator_traits<Iterator>::value_type>
  USMArray(const sycl::queue &queue, Iterator first, Iterator last, sycl::usm::alloc kind = on_device)
      : USMArray(queue, sycl::range<D>(std::distance(first, last)), kind) {
    copy_in(std::vector<element>(first, last).data());
  }

  USMArray(const USMArray &whole) : USMArray(whole, whole.memory_, whole.extent_) {}
  USMArray(const USMArray &whole, sycl::id<D> corner, sycl::range<D> extent)
      : USMArray(whole, portable::part_of(whole.memory_, whole.extent_, extent, corner), extent) {
    if (memory_.size != extent.size())
      fail("a part of an array must be contiguous");
  }
  USMArray &operator=(const USMArray &) = delete;

  ~USMArray() {
    if (owners_flag_ != nullptr)
      return;
    if (is_written_ && writes_back_ && final_data_ != nullptr)
      queue_.memcpy(final_data_, memory_.ptr, memory_.size * sizeof(T));
    queue_.wait();
    sycl::free(memory_.ptr, queue_);
  }

  /// For two arrays of which there are no copies or parts.
  void swap(USMArray &other) {
    std::swap(extent_, other.extent_);
    std::swap(memory_, other.memory_);
    std::swap(final_data_, other.final_data_);
    std::swap(writes_back_, other.writes_back_);
    std::swap(is_written_, other.is_written_);
  }

  sycl::range<D> get_range() const { return extent_; }
  std::size_t size() const { return memory_.size; }
  std::size_t byte_size() const { return memory_.size * sizeof(T); }

  void set_final_data(element *host = nullptr) { final_data_ = host; }
  void set_write_back(bool enabled = true) { writes_back_ = enabled; }

  template <sycl::access_mode Mode>
  USMView<T, D, Mode> view() const {
    return {*this};
  }
  template <sycl::access_mode Mode>
  USMView<T, D, Mode> view(sycl::range<D> box, sycl::id<D> corner = {}) const {
    return {*this, box, corner};
  }
  template <sycl::access_mode Mode>
  USMHostView<T, D, Mode> host_view() const {
    return {*this};
  }
  template <sycl::access_mode Mode>
  USMHostView<T, D, Mode> host_view(sycl::range<D> box, sycl::id<D> corner = {}) const {
    return {*this, box, corner};
  }

  template <class U, int Rank>
  USMArray<U, Rank> reinterpret(sycl::range<Rank> extent) const {
    if (extent.size() * sizeof(U) != byte_size())
      fail("a reinterpreted array must have the same size in bytes");
    return {*this, {reinterpret_cast<std::remove_const_t<U> *>(memory_.ptr), extent.size()}, extent};
  }
  template <class U, int Rank = D>
  USMArray<U, Rank> reinterpret() const {
    if constexpr (Rank == 1)
      return reinterpret<U>(sycl::range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U>(extent_);
  }

  /// For views.
  USMBuffer<element> lend(bool is_for_writing) const {
    if (is_for_writing)
      *written_flag() = true;
    return memory_;
  }
  void wait() const { queue_.wait(); }

private:
  template <class, int>
  friend class USMArray;

  template <class U, int Rank>
  USMArray(const USMArray<U, Rank> &whole, USMBuffer<element> part, sycl::range<D> extent)
      : queue_(whole.queue_), extent_(extent), memory_(part), owners_flag_(whole.written_flag()) {}

  bool *written_flag() const { return owners_flag_ != nullptr ? owners_flag_ : &is_written_; }

  void copy_in(const element *host) {
    if (host != nullptr)
      queue_.memcpy(memory_.ptr, host, memory_.size * sizeof(T)).wait();
  }

  mutable sycl::queue queue_;
  sycl::range<D> extent_;
  USMBuffer<element> memory_;
  element *final_data_ = nullptr;
  bool *owners_flag_ = nullptr; ///< null in the array that owns the memory
  bool writes_back_ = true;
  mutable bool is_written_ = false;
};

template <class T, int D>
USMArray(const sycl::queue &, T *, sycl::range<D>, sycl::usm::alloc = {}) -> USMArray<std::remove_const_t<T>, D>;
template <class Container>
USMArray(const sycl::queue &, Container &, sycl::usm::alloc = {}) -> USMArray<typename Container::value_type>;
template <class Iterator>
USMArray(const sycl::queue &, Iterator, Iterator, sycl::usm::alloc = {})
    -> USMArray<typename std::iterator_traits<Iterator>::value_type>;

/// Either side may be a pointer.
template <class From, class To>
void copy_view(sycl::handler &group, const From &from, To &&to) {
  if constexpr (!std::is_class_v<From>) {
    group.memcpy(to.begin(), from, to.byte_size());
  } else if constexpr (!std::is_class_v<std::decay_t<To>>) {
    group.memcpy(to, from.begin(), from.byte_size());
  } else {
    if (to.byte_size() < from.byte_size())
      fail("the target of a copy is smaller than its source");
    group.memcpy(to.begin(), from.begin(), from.byte_size());
  }
}

template <class View>
void fill_view(sycl::handler &group, const View &view, const typename View::value_type &value) {
  group.fill(view.begin(), value, view.size());
}

} // namespace sheath

#endif
