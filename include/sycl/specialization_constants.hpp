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
  static constexpr trait use{trait_kind::constant, key};

  static type read(const table_word *table) {
    SHEATH_TRAIT(trait{trait_kind::constant, key});
    constexpr type default_value = inside::state(Id);
    type value = default_value;
    for (; *table != 0; table += 2 + table[1])
      if (*table == key)
        __builtin_memcpy(static_cast<void *>(&value), table + 2, sizeof value);
    return value;
  }
};

struct constant_values {
  void set(table_word key, const void *value, std::size_t bytes) {
    std::size_t at = 0;
    while (words[at] != 0 && words[at] != key)
      at += 2 + words[at + 1];
    const std::size_t length = (bytes + sizeof key - 1) / sizeof key;
    if (words[at] == 0 && (at + 3 + length) * sizeof key > runtime::max_payload)
      raise(errc::kernel_argument, "a command group or a bundle may set 4 KiB of specialization constants");
    if (words[at] == 0)
      words.resize(at + 3 + length);
    else if (words[at + 1] != length)
      raise(errc::invalid, "two specialization constants of different files have the same name; rename one");
    words[at] = key;
    words[at + 1] = length;
    __builtin_memcpy(&words[at + 2], value, bytes);
  }

  void set_all(const constant_values &other) {
    for (const table_word *entry = other.words.data(); *entry != 0; entry += 2 + entry[1])
      set(*entry, entry + 2, entry[1] * sizeof *entry);
  }

  std::vector<table_word> words{0};
};

/// The values that a command group has set, or has from its bundle. It sends them to the device if the kernel reads them.
class constant_table final : public scratch_user {
public:
  using scratch_user::scratch_user;

  static constant_table &of(command_group &group) {
    if (group.find_hook(&tag) == nullptr)
      group.add(new constant_table(group.to));
    return static_cast<constant_table &>(*group.find_hook(&tag));
  }

  constant_values &own_values() {
    if (is_bound_)
      raise(errc::invalid, "a command group that uses a kernel bundle has its specialization constants from there");
    return values_;
  }

  void bind(const constant_values &of_bundle) {
    if (!is_bound_ && values_.words.front() != 0)
      raise(errc::invalid, "a command group that has set a specialization constant cannot use a kernel bundle");
    values_ = of_bundle;
    is_bound_ = true;
  }

  const table_word *address_on_device() {
    on_device_ = borrow(runtime::max_payload);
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
    upload.payload = values_.words.data();
    upload.payload_size = upload.bytes = values_.words.size() * sizeof(table_word);
    runtime::event uploaded{};
    check(runtime::submit(*group.to.native, upload, group.after, uploaded));
    group.depend(uploaded);
  }

  void after(runtime::event submitted) override {
    if (on_device_ != nullptr)
      scratch_user::after(submitted);
  }

  const void *subject() const override { return &tag; }

private:
  static constexpr char tag = 0;
  constant_values values_;
  bool is_bound_ = false;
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
  void operator()(Item &&...item) const {
    user(std::forward<Item>(item)..., inside::make<kernel_handler>(table));
  }

  Function user;
  const table_word *table;
};

template <auto &Id>
void handler::set_specialization_constant(const typename detail::plain_t<decltype(Id)>::value_type &value) {
  detail::constant_table::of(state_).own_values().set(detail::constant<Id>::key, &value, sizeof value);
}

template <auto &Id>
auto handler::get_specialization_constant() {
  return detail::constant<Id>::read(detail::constant_table::of(state_).own_values().words.data());
}

} // namespace sycl
