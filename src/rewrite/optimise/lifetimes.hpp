// How long an allocation lasts, in the order of the model's steps.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

struct lifetime {
  const host::object *memory = nullptr;
  const step *allocation = nullptr;
  std::vector<const step *> releases{}; ///< every step that may free it, in order

  bool overlaps(const lifetime &other) const {
    return allocation->index < other.releases.back()->index && other.allocation->index < releases.back()->index;
  }
};

/// There is one only if the memory is freed within the call, or the round of a loop, that needed it.
std::optional<lifetime> lifetime_of(const survey &program, const step &allocation);

/// Deals allocations out so that those in one slot do not overlap, and have one size where that is a constant.
std::vector<std::vector<lifetime>> slots_for(const survey &program, llvm::ArrayRef<const step *> allocations);

} // namespace sheath::rewrite::optimise
