// Specialization constants. Kernels are compiled ahead of time, so they look the values up in a table as they run.
#pragma once

#include <sycl/detail/scratch.hpp>
#include <sycl/handler.hpp>

namespace sycl {

template <class T>
class specialization_id {
public:
  using value_type = T;

  template <class... Arguments>
  explicit constexpr specialization_id(Arguments &&...arguments) : state_(std::forward<Arguments>(arguments)...) {}
  specialization_id(const specialization_id &) = delete;
  specialization_id &operator=(const specialization_id &) = delete;

private:
  friend detail::inside;
  T state_; ///< the default value
};

namespace detail {

/// The table is a run of words. Each entry is a key, the value's length in words, and the value. A zero ends it.
using table_word = std::uint64_t;

constexpr table_word hash_of(const char *text) {
  table_word hash = 0xcbf29ce484222325;
  for (; *text != '\0'; ++text)
    hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
  return hash | 1;
}

template <auto &Id>
struct constant {
  using type = typename plain_t<decltype(Id)>::value_type;
  static constexpr table_word key = hash_of(__builtin_sycl_unique_stable_name(constant));

  static type read(const table_word *table) {
    constexpr type default_value = inside::state(Id);
    type value = default_value;
    for (; *table != 0; table += 2 + table[1])
      if (*table == key)
        __builtin_memcpy(static_cast<void *>(&value), table + 2, sizeof value);
    return value;
  }
};

/// The values that a command group has set. It sends them to the device if the kernel reads them.
class constant_table final : public scratch_user {
public:
  using scratch_user::scratch_user;

  static constant_table &of(command_group &group) {
    if (group.find_hook(&tag) == nullptr)
      group.add(new constant_table(group.to));
    return static_cast<constant_table &>(*group.find_hook(&tag));
  }

  /// Of two entries with one key, the later counts.
  void set(table_word key, const void *value, std::size_t bytes) {
    const std::size_t length = (bytes + sizeof key - 1) / sizeof key;
    if (used_ + 2 + length >= std::size(words))
      raise(errc::kernel_argument, "a command group may set 4 KiB of specialization constants");
    words[used_] = key;
    words[used_ + 1] = length;
    __builtin_memcpy(&words[used_ + 2], value, bytes);
    used_ += 2 + length;
  }

  const table_word *address_on_device() {
    on_device_ = borrow(sizeof words);
    return static_cast<const table_word *>(on_device_);
  }

  /// The table travels as the pattern of a fill, which the runtime copies.
  void before(command_group &group) override {
    if (on_device_ == nullptr)
      return;
    scratch_user::before(group);
    runtime::command upload{};
    upload.kind = runtime::command_kind::fill;
    upload.target = on_device_;
    upload.payload = words;
    upload.payload_size = upload.bytes = (used_ + 1) * sizeof(table_word);
    runtime::event uploaded{};
    check(runtime::submit(*group.to.native, upload, group.after, uploaded));
    group.depend(uploaded);
  }

  void after(runtime::event submitted) override {
    if (on_device_ != nullptr)
      scratch_user::after(submitted);
  }

  const void *subject() const override { return &tag; }

  table_word words[runtime::max_payload / sizeof(table_word)] = {};

private:
  static constexpr char tag = 0;
  std::size_t used_ = 0;
  void *on_device_ = nullptr;
};

} // namespace detail

class kernel_handler {
public:
  template <auto &Id>
  auto get_specialization_constant() const {
    return detail::constant<Id>::read(table_);
  }

private:
  friend detail::inside;
  explicit kernel_handler(const detail::table_word *table) : table_(table) {}

  const detail::table_word *table_;
};

template <class Function>
struct detail::with_constants {
  with_constants(command_group &group, const Function &function)
      : user(function), table(constant_table::of(group).address_on_device()) {}

  template <class... Item>
  void operator()(Item... item) const {
    user(item..., inside::make<kernel_handler>(table));
  }

  Function user;
  const table_word *table;
};

template <auto &Id>
void handler::set_specialization_constant(const typename detail::plain_t<decltype(Id)>::value_type &value) {
  detail::constant_table::of(state_).set(detail::constant<Id>::key, &value, sizeof value);
}

template <auto &Id>
auto handler::get_specialization_constant() {
  return detail::constant<Id>::read(detail::constant_table::of(state_).words);
}

} // namespace sycl
