// Plain values as bytes, for the cache. A struct is taken member by member, so that a member that is added later cannot
// be forgotten. Only the build that wrote the bytes reads them.
#pragma once

#include <llvm/IR/Module.h>

#include <cstring>
#include <optional>
#include <string>

namespace sheath::cache {
namespace detail {

struct anything {
  template <class T>
  operator T() const;
};

template <class T, class... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { T{Members{}..., anything{}}; })
    return member_count<T, Members..., anything>();
  else
    return sizeof...(Members);
}

#define SHEATH_MEMBERS(count, ...)                                                                                     \
  if constexpr (member_count<std::remove_const_t<T>>() == (count)) {                                                   \
    auto &[__VA_ARGS__] = value;                                                                                       \
    visit(__VA_ARGS__);                                                                                                \
  }

template <class T, class Visitor>
void visit_members(T &value, Visitor &visit) {
  static_assert(member_count<std::remove_const_t<T>>() - 1 < 12, "a stored struct has 1 to 12 members");
  SHEATH_MEMBERS(1, a)
  SHEATH_MEMBERS(2, a, b)
  SHEATH_MEMBERS(3, a, b, c)
  SHEATH_MEMBERS(4, a, b, c, d)
  SHEATH_MEMBERS(5, a, b, c, d, e)
  SHEATH_MEMBERS(6, a, b, c, d, e, f)
  SHEATH_MEMBERS(7, a, b, c, d, e, f, g)
  SHEATH_MEMBERS(8, a, b, c, d, e, f, g, h)
  SHEATH_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  SHEATH_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  SHEATH_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  SHEATH_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
}

#undef SHEATH_MEMBERS

template <class T>
concept number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept maybe = requires(T value) { value.has_value(); };
template <class T>
concept list = requires(T value) { value.size(); };

class writer {
public:
  template <class... T>
  void operator()(const T &...values) {
    (put(values), ...);
  }

  std::string bytes;

private:
  template <class T>
  void put(const T &value) {
    if constexpr (number<T>) {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, llvm::Function *>) {
      put(value == nullptr ? llvm::StringRef() : value->getName());
    } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      put(llvm::StringRef(value).size());
      bytes += llvm::StringRef(value);
    } else if constexpr (maybe<T>) {
      put(value.has_value());
      if (value)
        put(*value);
    } else if constexpr (list<T>) {
      put(value.size());
      for (const auto &each : value)
        put(each);
    } else {
      visit_members(value, *this);
    }
  }
};

} // namespace detail

template <class... T>
std::string pack(const T &...values) {
  detail::writer out;
  out(values...);
  return std::move(out.bytes);
}

/// Reads what `pack` wrote, in the same order. A `StringRef` points into those bytes.
class unpacker {
public:
  explicit unpacker(llvm::StringRef bytes, const llvm::Module *functions = nullptr)
      : rest_(bytes), functions_(functions) {}

  template <class... T>
  void operator()(T &...values) {
    (take(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    take(value);
    return value;
  }

private:
  llvm::StringRef take_bytes(std::size_t count) { return std::exchange(rest_, rest_.substr(count)).take_front(count); }

  template <class T>
  void take(T &value) {
    if constexpr (detail::number<T>) {
      const llvm::StringRef bytes = take_bytes(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
    } else if constexpr (std::is_same_v<T, llvm::Function *>) {
      const auto name = next<llvm::StringRef>();
      value = name.empty() ? nullptr : functions_->getFunction(name);
    } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      value = T(take_bytes(next<std::size_t>()));
    } else if constexpr (detail::maybe<T>) {
      value = next<bool>() ? T(next<typename T::value_type>()) : T();
    } else if constexpr (detail::list<T>) {
      [[maybe_unused]] const auto size = next<std::size_t>();
      if constexpr (requires { value.resize(size); })
        value.resize(size);
      for (auto &each : value)
        take(each);
    } else {
      detail::visit_members(value, *this);
    }
  }

  llvm::StringRef rest_;
  const llvm::Module *functions_;
};

} // namespace sheath::cache
