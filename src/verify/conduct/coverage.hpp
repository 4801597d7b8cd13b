// Whether some work-item is sure to make an access that covers a given place.
#pragma once

#include "verify/conduct/parts.hpp"

namespace sheath::verify {

/// The accesses of one place, or of adjacent ones, taken as one.
struct area : moment {
  term offset{}, bytes{};
};

void add_area(std::vector<area> &areas, area more);

/// Who may be the one that makes an access.
enum class peers { itself, group, launch };

/// A condition under which one of `who` makes the access over all of the `bytes` at `place`, in the current iteration
/// of the first `shared_loops` loops around it. That work-item and its iteration are guessed, so it may be too strong.
term covers(examination &exam, const area &made, term place, term bytes, peers who, std::size_t shared_loops = 0);

/// Bounds on the bytes of an access, within its region. They are all of it, `byte_range{}`, if no better are known.
host::byte_range bounds_of(examination &exam, const area &made, const region &target);

/// The bytes of a region that are sure to be covered.
byte_ranges covered_bytes(examination &exam, llvm::ArrayRef<area> areas, const region &target);

} // namespace sheath::verify
