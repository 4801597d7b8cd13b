// What the source says about the inside of a struct that a kernel takes by value.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::ir {

/// An integer or a pointer. Its name starts with that of the parameter, as in `grid.size.x`.
struct member : parameter {
  std::uint32_t offset = 0;
};

/// They are kept in the module, with the argument.
void set_members(llvm::Argument &whole, llvm::ArrayRef<member> members);
std::vector<member> members_of(const llvm::Argument &whole);

} // namespace sheath::ir
