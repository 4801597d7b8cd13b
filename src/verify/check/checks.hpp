// The three properties, each as questions about a trace.
#pragma once

#include "verify/check/inquiry.hpp"

namespace sheath::verify {

/// Which barriers all work-items are proved to pass together. Only those order accesses.
struct uniform_barriers {
  bool of_groups = false;
  bool of_sub_groups = false;
  bool of_grid = false;
};

struct divergence_conclusion : conclusion {
  uniform_barriers uniform{};
};

divergence_conclusion check_divergence(const subject &on, const trace &run);

struct race_conclusion : conclusion {
  /// Two writes stored the same value in a witness. A trace with stored values can tell whether they always do.
  bool wants_stored_values = false;
};

race_conclusion check_races(const subject &on, const trace &run, uniform_barriers uniform);

struct bounds_conclusion : conclusion {
  /// For each buffer whose length is not known, expressions of the launch that it must reach, in bytes.
  llvm::MapVector<const region *, term_list> lengths{};
};

bounds_conclusion check_bounds(const subject &on, const trace &run);

/// Whether the launch meets the kernel's preconditions, in a trace that has not taken them as facts.
conclusion check_preconditions(const subject &on, const trace &run, const report::location &launch_place);

} // namespace sheath::verify
