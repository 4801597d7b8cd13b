// Questions about several launches that follow each other with one geometry. An answer that permits is proved.
#pragma once

#include "verify/fusion/footprint.hpp"

namespace sheath::verify {

/// Why one kernel could not do the work of both: some byte that one writes may be touched by a different work-item of
/// the other. Neither may have a gap.
struct crossing {
  const host::object *object = nullptr; ///< null for a pointer that may point anywhere
};
std::optional<crossing> crossing_between(const footprint &earlier, const footprint &later);

/// Whether, in launches that have no crossing, a work-item reads from `object` only what it has written itself.
bool reads_only_own_writes(llvm::ArrayRef<const footprint *> run, const host::object &object);

/// Whether each work-item touches just one element of `object`: within bounds, plainly, and touched by no other.
bool keeps_to_one_element(llvm::ArrayRef<const footprint *> run, const host::object &object);

} // namespace sheath::verify
