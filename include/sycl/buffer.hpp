// sycl::buffer.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/requirements.hpp>
#include <sycl/event.hpp>

namespace sycl {

namespace property::buffer {

struct use_host_ptr : detail::property_base<detail::property_kind::use_host_ptr, detail::property_owner::buffer> {};

/// The mutex is held while the contents are written back.
class use_mutex : public detail::property_base<detail::property_kind::use_mutex, detail::property_owner::buffer> {
public:
  template <class Mutex, detail::when<std::is_same_v<Mutex, std::mutex>> = 0>
  use_mutex(Mutex &mutex) : mutex_(&mutex) {}
  std::mutex *get_mutex_ptr() const { return mutex_; }

  void store(detail::property_values &to) const { to.mutex = mutex_; }
  static use_mutex load(const detail::property_values &from) { return *static_cast<std::mutex *>(from.mutex); }

private:
  std::mutex *mutex_;
};

/// It has no effect, since all contexts of a device share its memory.
class context_bound
    : public detail::property_base<detail::property_kind::context_bound, detail::property_owner::buffer> {
public:
  context_bound(context only) : context_(std::move(only)) {}
  context get_context() const { return context_; }

  void store(detail::property_values &to) const {
    to.context = detail::counted<detail::shared_state>(detail::inside::state(context_).get());
  }
  static context_bound load(const detail::property_values &from) {
    return detail::inside::make<context>(from.context.get());
  }

private:
  context context_;
};

} // namespace property::buffer

namespace detail {

template <class T, int D, class Allocator>
inline constexpr property_owner properties_for<buffer<T, D, Allocator>> = property_owner::buffer;

struct no_owner {};

/// Storage that knows its allocator, and the smart pointer that its first contents came in.
template <class Allocator, class Owner>
class typed_storage final : public buffer_storage {
  using element = typename Allocator::value_type;

public:
  typed_storage(std::size_t count, const Allocator &allocator, Owner owner, const property_list &given)
      : buffer_storage(count * sizeof(element), alignof(element), given), allocator_(allocator),
        owner_(std::move(owner)) {
    uses_host_pointer = given.has_property<property::buffer::use_host_ptr>();
  }

  ~typed_storage() override {
    forget_placeholders(*this);
    std::mutex *guard = nullptr;
    if (properties.has_property<property::buffer::use_mutex>())
      (guard = properties.get_property<property::buffer::use_mutex>().get_mutex_ptr())->lock();
    release();
    if (guard != nullptr)
      guard->unlock();
    if (allocated_ != nullptr)
      allocator_.deallocate(allocated_, bytes / sizeof(element));
  }

private:
  void *allocate_host() override {
    if constexpr (std::is_same_v<Allocator, buffer_allocator<element>>)
      return buffer_storage::allocate_host();
    allocated_ = allocator_.allocate(bytes / sizeof(element));
    if (allocated_ == nullptr && bytes != 0)
      raise(errc::memory_allocation, "a buffer's allocator gave no memory");
    return allocated_;
  }

  Allocator allocator_;
  Owner owner_;
  element *allocated_ = nullptr;
};

/// A buffer's state: the part of a storage that it stands for.
struct buffer_part {
  counted<buffer_storage> storage;
  counted<shared_state> identity{new shared_state};
  std::size_t offset = 0; ///< in bytes
  bool is_sub_buffer = false;
};

template <class T, class = void>
inline constexpr bool is_weak_pointer = false;
template <class T>
inline constexpr bool is_weak_pointer<T, std::void_t<decltype(std::declval<T>().lock())>> = true;
template <class T, class = void>
inline constexpr bool is_shared_pointer = false;
template <class T>
inline constexpr bool is_shared_pointer<T, std::void_t<typename T::weak_type>> = true;

template <class Iterator>
using iterator_value_t = typename std::iterator_traits<Iterator>::value_type;

} // namespace detail

template <class T, int Dimensions, class Allocator>
class buffer {
  using element = std::remove_const_t<T>;
  using extent_type = range<Dimensions>;

  template <class Container, class Data = decltype(std::data(std::declval<Container &>())),
            class = decltype(std::size(std::declval<Container &>()))>
  using when_container = detail::when<Dimensions == 1 && std::is_convertible_v<Data, const T *>>;
  template <class Owner, class Data = decltype(std::declval<Owner &>().get()),
            class = typename detail::plain_t<Owner>::element_type>
  using when_smart_pointer = detail::when<std::is_convertible_v<Data, T *>>;
  template <class Iterator, class Value = detail::iterator_value_t<Iterator>>
  using when_iterator = detail::when<Dimensions == 1 && std::is_convertible_v<Value, T>>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  buffer(const extent_type &extent, const Allocator &allocator, const property_list &properties = {})
      : buffer(detail::no_owner{}, static_cast<T *>(nullptr), extent, allocator, properties) {}
  buffer(const extent_type &extent, const property_list &properties = {}) : buffer(extent, Allocator(), properties) {}

  buffer(element *data, const extent_type &extent, const Allocator &allocator, const property_list &properties = {})
      : buffer(detail::no_owner{}, data, extent, allocator, properties) {}
  buffer(element *data, const extent_type &extent, const property_list &properties = {})
      : buffer(data, extent, Allocator(), properties) {}

  template <class U, detail::when<std::is_same_v<U, element>> = 0>
  buffer(const U *data, const extent_type &extent, const Allocator &allocator, const property_list &properties = {})
      : buffer(detail::no_owner{}, data, extent, allocator, properties) {}
  template <class U, detail::when<std::is_same_v<U, element>> = 0>
  buffer(const U *data, const extent_type &extent, const property_list &properties = {})
      : buffer(data, extent, Allocator(), properties) {}

  template <class Container, when_container<Container> = 0>
  buffer(Container &data, const Allocator &allocator, const property_list &properties = {})
      : buffer(std::data(data), extent_type(std::size(data)), allocator, properties) {}
  template <class Container, when_container<Container> = 0>
  buffer(Container &data, const property_list &properties = {}) : buffer(data, Allocator(), properties) {}

  /// From a shared_ptr, or a unique_ptr that is given up.
  template <class Owner, when_smart_pointer<Owner> = 0>
  buffer(Owner &&data, const extent_type &extent, const Allocator &allocator, const property_list &properties = {})
      : buffer(std::forward<Owner>(data), data.get(), extent, allocator, properties) {}
  template <class Owner, when_smart_pointer<Owner> = 0>
  buffer(Owner &&data, const extent_type &extent, const property_list &properties = {})
      : buffer(std::forward<Owner>(data), extent, Allocator(), properties) {}

  template <class Iterator, when_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, const Allocator &allocator, const property_list &properties = {})
      : buffer(std::in_place, std::vector<element>(first, last), allocator, properties) {}
  template <class Iterator, when_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, const property_list &properties = {})
      : buffer(first, last, Allocator(), properties) {}

  template <class Handle, detail::when_handle<Handle, _cl_mem> = 0>
  buffer(const Handle &native, const context &home, const event &available = {})
      : buffer(detail::opencl_objects<Handle>::template make<T, Allocator>(native, home, available)) {}

  /// A sub-buffer.
  buffer(buffer &whole, const id<Dimensions> &base, const extent_type &extent)
      : state_{whole.state_.storage}, extent_(extent), allocator_(whole.allocator_) {
    if (whole.is_sub_buffer())
      detail::raise(errc::invalid, "a sub-buffer cannot have a sub-buffer");
    if (!detail::fits_in(base, extent, whole.extent_) || !detail::is_contiguous(extent, whole.extent_))
      detail::raise(errc::invalid, "a sub-buffer must be a contiguous part of its buffer");
    state_.offset = detail::linear_index(base, whole.extent_) * sizeof(T);
    state_.is_sub_buffer = true;
  }

  extent_type get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  Allocator get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return state_.is_sub_buffer; }
  SHEATH_SYCL_PROPERTY_MEMBERS(state_.storage->properties)

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, extent_type part, id<Dimensions> offset = {}) {
    return {*this, group, part, offset};
  }
  /// SYCL 1.2 names the target too.
  template <access_mode Mode, target Target = target::host_buffer, detail::when<Target == target::host_buffer> = 0>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent_type part, id<Dimensions> offset = {}) {
    return {*this, part, offset};
  }
  template <class... Arguments>
  auto get_access(Arguments &&...arguments) {
    return accessor{*this, std::forward<Arguments>(arguments)...};
  }
  template <class... Arguments>
  auto get_host_access(Arguments &&...arguments) {
    return host_accessor{*this, std::forward<Arguments>(arguments)...};
  }

  /// `destination` is null, an output iterator or a weak_ptr.
  template <class Destination = std::nullptr_t>
  void
  set_final_data(Destination destination = nullptr) { // NOLINT(performance-unnecessary-value-param): an array decays
    if constexpr (detail::is_shared_pointer<Destination>) {
      set_final_data(typename Destination::weak_type(destination));
    } else {
      const detail::header_lock lock;
      state_.storage->set_destination(delivery_to(destination, state_.offset, size()));
    }
  }

  void set_write_back(bool enabled = true) {
    const detail::header_lock lock;
    state_.storage->writes_back = enabled;
  }

  template <class U, int D>
  auto reinterpret(range<D> extent) const {
    if (extent.size() * sizeof(U) != byte_size())
      detail::raise(errc::invalid, "a reinterpreted buffer must have the same size in bytes");
    using rebound = typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<U>>;
    return detail::inside::make<buffer<U, D, rebound>>(state_, extent, rebound(allocator_));
  }

  template <class U, int D = Dimensions>
  auto reinterpret() const {
    static_assert(D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)), "this reinterpretation needs a range");
    if constexpr (D == 1)
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U>(extent_);
  }

  friend bool operator==(const buffer &a, const buffer &b) {
    return a.state_.identity.get() == b.state_.identity.get();
  }
  friend bool operator!=(const buffer &a, const buffer &b) { return !(a == b); }

private:
  friend detail::inside;

  buffer(detail::buffer_part part, extent_type extent, const Allocator &allocator)
      : state_(std::move(part)), extent_(extent), allocator_(allocator) {}

  template <class Owner, class U>
  buffer(Owner &&owner, U *data, const extent_type &extent, const Allocator &allocator, const property_list &properties)
      : extent_(extent), allocator_(allocator) {
    using rebound = typename std::allocator_traits<Allocator>::template rebind_alloc<element>;
    state_.storage = detail::counted<detail::buffer_storage>(new detail::typed_storage<rebound, std::decay_t<Owner>>(
        size(), rebound(allocator), std::forward<Owner>(owner), properties));
    state_.storage->attach(data, !std::is_const_v<U> && !std::is_const_v<T>, !std::is_const_v<T>);
  }

  buffer(std::in_place_t /*tag*/, const std::vector<element> &values, const Allocator &allocator,
         const property_list &properties)
      : buffer(extent_type(values.size()), allocator, properties) {
    auto *next = static_cast<element *>(state_.storage->initial_memory());
    for (const element &value : values)
      new (next++) element(value);
  }

  template <class Destination>
  static std::function<void(const void *)> delivery_to(const Destination &destination, std::size_t offset,
                                                       std::size_t count) {
    if constexpr (std::is_null_pointer_v<Destination>) {
      return {};
    } else {
      if constexpr (std::is_pointer_v<Destination>)
        if (destination == nullptr)
          return {};
      return [=](const void *contents) {
        const auto *first = reinterpret_cast<const T *>(static_cast<const char *>(contents) + offset);
        if constexpr (!detail::is_weak_pointer<Destination>)
          std::copy(first, first + count, destination);
        else if (const auto alive = destination.lock())
          std::copy(first, first + count, alive.get());
      };
    }
  }

  detail::buffer_part state_;
  extent_type extent_;
  Allocator allocator_;
};

template <class Iterator, class Allocator, class = typename Allocator::value_type>
buffer(Iterator, Iterator, Allocator, const property_list & = {})
    -> buffer<detail::iterator_value_t<Iterator>, 1, Allocator>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list & = {}) -> buffer<detail::iterator_value_t<Iterator>, 1>;
template <class T, int D, class Allocator, class = typename Allocator::value_type>
buffer(const T *, const range<D> &, Allocator, const property_list & = {}) -> buffer<T, D, Allocator>;
template <class T, int D>
buffer(const T *, const range<D> &, const property_list & = {}) -> buffer<T, D>;
template <class T>
buffer(const T *, const range<1> &, const property_list & = {}) -> buffer<T, 1>;
template <class Owner, int D, class T = typename Owner::element_type>
buffer(Owner, const range<D> &, const property_list & = {}) -> buffer<T, D>;
template <class Container, class Allocator, class = decltype(std::declval<Allocator>().allocate(1))>
buffer(Container &, Allocator, const property_list & = {}) -> buffer<typename Container::value_type, 1, Allocator>;
template <class Container, class = decltype(std::data(std::declval<Container &>()))>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl

template <class T, int Dimensions, class Allocator>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation for a type of ours
struct std::hash<sycl::buffer<T, Dimensions, Allocator>> {
  std::size_t operator()(const sycl::buffer<T, Dimensions, Allocator> &object) const noexcept {
    return reinterpret_cast<std::size_t>(sycl::detail::inside::state(object).identity.get());
  }
};
