// What a kernel's source says about it, beside its code.
#pragma once

#include <cstdint>

namespace sheath::abi {

enum class trait_kind : std::uint64_t {
  end,             ///< of a list
  group_size,      ///< the only one that it may be launched with, in SYCL's order. Dimensions that it lacks are 0
  group_size_hint, ///< in the same form
  sub_group_size,
  aspects,  ///< a bit for each `sycl::aspect` that the device must have
  constant, ///< the key of a specialization constant that it reads
};

struct trait {
  trait_kind kind;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::uint64_t third = 0;

  constexpr bool operator==(const trait &other) const {
    return kind == other.kind && first == other.first && second == other.second && third == other.third;
  }
};

} // namespace sheath::abi

/// Gives a trait to each kernel that reaches the function in whose outermost block this stands.
#define SHEATH_TRAIT(...) using sheath_trait [[maybe_unused, clang::annotate("sheath.trait", __VA_ARGS__)]] = void
