// The type of a pointer: the row of address spaces that it may lead to.
#pragma once

#include <llvm/IR/Value.h>

#include <bit>

namespace sheath::spaces {

/// A bit each, in the order of `sycl::access::address_space`. `own` is private memory, which CUDA calls local.
enum space : unsigned { global = 1, local = 2, constant = 4, own = 8 };

inline constexpr space every_space[] = {global, local, constant, own};
inline constexpr unsigned all_spaces = global | local | constant | own;

struct row {
  unsigned spaces = 0;
  bool may_be_null = false;
  bool may_be_argument = false; ///< it may point into what a kernel takes by value, which NVIDIA keeps apart

  /// Whether work-items, or one of them at different times, may find the pointer in different spaces.
  bool is_variant() const { return std::popcount(spaces) > 1; }

  row &operator|=(const row &other) {
    spaces |= other.spaces;
    may_be_null |= other.may_be_null;
    may_be_argument |= other.may_be_argument;
    return *this;
  }
  auto operator<=>(const row &) const = default;
};

/// The space that a pointer type names in this module, or all of them for a generic pointer. A module for SPIR-V is
/// numbered as Clang does for that target.
unsigned spaces_of_type(const llvm::Type &pointer, const llvm::Module &module);

/// The space of a variable, or of what a kernel's parameter points to.
space space_of(const llvm::Value &origin);

} // namespace sheath::spaces
