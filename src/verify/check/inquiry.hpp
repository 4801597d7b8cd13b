// What the checks of the three properties share.
#pragma once

#include "verify/trace/trace.hpp"

namespace sheath::verify {

/// A kernel under one launch.
struct subject {
  const ir::kernel &kernel;
  world &launch;
  term_list arguments;
};

struct conclusion {
  verdict is = verdict::proved;
  std::vector<report::finding> findings{};

  /// Makes the verdict as bad as the finding is.
  void add(report::finding found);
};

/// The condition that the work-item is at a moment, with all that is known there about that and about `subjects`.
term premise_of(world &launch, const trace &run, const moment &when, llvm::ArrayRef<term> subjects = {});

/// Names a second work-item's copy of each term.
class pairing {
public:
  enum class relation {
    other_group,
    same_group,
    same_iteration, ///< in the same group, and in the same iteration of each loop
    across_grid,    ///< in any group, and in the same iteration of each loop
  };

  pairing(world &launch, relation kind);

  term theirs(term value);
  /// The identity, except that what `__other_int` says of the group is the work-item's own if both are in one.
  term mine(term value) { return mine_(value); }

  const relation kind;
  identity other;
  term is_pair; ///< the two work-items are related as `kind` says, and differ
  term shares_sub_group;
  llvm::DenseSet<term> asked; ///< questions that have come up before, apart from their guards

private:
  substitution mine_, theirs_;
  subterms seen_;
  unsigned last_id_;
};

/// An element, such as `tile[threadIdx.x + 1]`, or failing that a byte of a region.
std::string element_text(const region &target, term offset);

/// The same for a message, where the line of source says more than a long index does.
std::string brief_element_text(const region &target, term offset);

} // namespace sheath::verify
