// The integers and pointers in a struct that is passed by value, which count as arguments themselves.
#pragma once

#include "ir/members.hpp"
#include "verify/trace/world.hpp"

namespace sheath::verify {

/// What the source says of the member at an offset, if `whole` is such a struct.
std::optional<ir::member> member_at(const region &whole, std::uint64_t offset);

/// The integer that the member at an offset is, which the host's value overrides; null if there is none of that size.
term integer_member(world &launch, const region &whole, std::uint64_t offset, unsigned bytes);

/// The integer of a name such as `grid.size.x`, or null.
term member_named(world &launch, llvm::StringRef name);

} // namespace sheath::verify
