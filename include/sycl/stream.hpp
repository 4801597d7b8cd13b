// sycl::stream. Kernels only note what they are given. The host formats it afterwards, one work-item after another.
#pragma once

#include <sheath/stream_log.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/detail/buffer_storage.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/handler.hpp>

namespace sycl {

using stream_manipulator = sheath::runtime::manipulator;

inline constexpr auto flush = stream_manipulator::flush, endl = stream_manipulator::endl;
inline constexpr auto dec = stream_manipulator::dec, hex = stream_manipulator::hex, oct = stream_manipulator::oct;
inline constexpr auto showbase = stream_manipulator::showbase, noshowbase = stream_manipulator::noshowbase;
inline constexpr auto showpos = stream_manipulator::showpos, noshowpos = stream_manipulator::noshowpos;
inline constexpr auto fixed = stream_manipulator::fixed, scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat, defaultfloat = stream_manipulator::defaultfloat;

namespace detail {

using runtime::log_kind;

struct stream_setting {
  log_kind kind;
  int value;
};

/// Follows the group's command with a host task that prints the log. The runtime keeps freed memory until that has run.
class stream_printer final : public submit_hook {
public:
  explicit stream_printer(runtime::stream_log *log) : log_(log) {}
  ~stream_printer() override { check_or_fault(runtime::deallocate(log_)); }

  void follow(command_group &group, runtime::event &last) override {
    follow_with_host_task(group, last, [log = log_] { runtime::print_log(*log); });
  }

private:
  runtime::stream_log *log_;
};

} // namespace detail

inline detail::stream_setting setprecision(int digits) { return {detail::log_kind::precision, digits}; }
inline detail::stream_setting setw(int width) { return {detail::log_kind::width, width}; }

class stream {
public:
  stream(std::size_t total_bytes, std::size_t bytes_per_item, handler &owner, const property_list & /*properties*/ = {})
      : total_bytes_(total_bytes), bytes_per_item_(bytes_per_item) {
    using namespace detail;
    command_group &group = inside::state(owner);
    const std::size_t capacity = 2 * std::min<std::size_t>(total_bytes, UINT32_MAX) + 1024; // settings print nothing
    void *memory = allocate_on(group.to.native_device(), runtime::memory_kind::host,
                               sizeof(runtime::stream_log) + capacity * sizeof(runtime::log_entry), 0);
    state_ = new (memory) runtime::stream_log{0, capacity};
    group.add(new stream_printer(state_));
  }

  std::size_t size() const noexcept { return total_bytes_; }
  std::size_t get_size() const { return total_bytes_; }
  std::size_t get_work_item_buffer_size() const { return bytes_per_item_; }
  std::size_t get_max_statement_size() const { return bytes_per_item_; }
  SHEATH_SYCL_PROPERTY_MEMBERS(property_list())

  friend bool operator==(const stream &a, const stream &b) { return a.state_ == b.state_; }
  friend bool operator!=(const stream &a, const stream &b) { return !(a == b); }

  friend const stream &operator<<(const stream &out, stream_manipulator which) {
    return out.note(kind::manipulator, std::uint64_t(which));
  }
  friend const stream &operator<<(const stream &out, detail::stream_setting setting) {
    return out.note(setting.kind, setting.value);
  }
  friend const stream &operator<<(const stream &out, const void *address) {
    return out.note(kind::address, bit_cast<std::uint64_t>(address));
  }

  friend const stream &operator<<(const stream &out, const char *text) {
    while (*text != '\0') {
      std::uint64_t letters = 0;
      for (int shift = 0; shift < 64 && *text != '\0'; shift += 8)
        letters |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
      out.note(*text != '\0' ? kind::text_part : kind::text, letters);
    }
    return out; // NOLINT(bugprone-return-const-ref-from-parameter): as the specification has it
  }

  template <class T, detail::when<detail::is_number<T>> = 0>
  friend const stream &operator<<(const stream &out, T value) {
    if constexpr (detail::is_one_of<T, char, signed char, unsigned char>)
      return out.note(kind::text, static_cast<unsigned char>(value));
    else if constexpr (std::is_integral_v<T>)
      return out.note(std::is_signed_v<T> ? kind::signed_integer : kind::unsigned_integer,
                      static_cast<std::uint64_t>(value), sizeof(T));
    else
      return out.note(kind::real, bit_cast<std::uint64_t>(static_cast<double>(value)));
  }

  template <class T, detail::when<detail::lanes_of<T> != 0> = 0>
  friend const stream &operator<<(const stream &out, const T &vector) {
    for (std::size_t i = 0; i < detail::lanes_of<T>; ++i)
      out << (i == 0 ? "" : ", ") << +vector[i];
    return out; // NOLINT(bugprone-return-const-ref-from-parameter): as the specification has it
  }

private:
  friend detail::inside;
  using kind = detail::log_kind;

  const stream &note(kind what, std::uint64_t bits, std::uint8_t bytes = 8) const {
    const std::uint64_t at = atomic_ref<std::uint64_t, memory_order::relaxed, memory_scope::device>(state_->count)++;
    const std::uint64_t own_group = detail::linear_index(detail::group_id<3>(), detail::group_count<3>());
    if (at < state_->capacity)
      state_->entries()[at] = {own_group * sheath::abi::max_group_size + detail::item_number<3>(), bits, what, bytes};
    return *this;
  }

  detail::runtime::stream_log *state_;
  std::size_t total_bytes_;
  std::size_t bytes_per_item_;
};

template <class Index, int D>
const stream &operator<<(const stream &out, const detail::index<Index, D> &values) {
  for (int d = 0; d < D; ++d)
    out << (d == 0 ? "{" : ", ") << values[d];
  return out << '}';
}

template <int D, bool WithOffset>
const stream &operator<<(const stream &out, const item<D, WithOffset> &at) {
  return out << "item(range: " << at.get_range() << ", id: " << at.get_id() << ')';
}

template <int D>
const stream &operator<<(const stream &out, const nd_range<D> &extent) {
  return out << "nd_range(global_range: " << extent.get_global_range() << ", local_range: " << extent.get_local_range()
             << ')';
}

template <int D>
const stream &operator<<(const stream &out, const nd_item<D> &at) {
  return out << "nd_item(global_id: " << at.get_global_id() << ", local_id: " << at.get_local_id() << ')';
}

template <int D>
const stream &operator<<(const stream &out, const h_item<D> &at) {
  return out << "h_item(global_id: " << at.get_global_id() << ", local_id: " << at.get_local_id() << ')';
}

template <int D>
const stream &operator<<(const stream &out, const group<D> &own) {
  return out << "group(id: " << own.get_group_id() << ", local_range: " << own.get_local_range() << ')';
}

template <class T, access::address_space Space, access::decorated Decorated>
const stream &operator<<(const stream &out, const multi_ptr<T, Space, Decorated> &address) {
  return out << static_cast<const void *>(address.get());
}

} // namespace sycl

SHEATH_SYCL_HASH(sycl::stream, sycl::detail::inside::state(object));
