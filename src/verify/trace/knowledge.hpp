// What is known at a moment of a trace, without the solver.
#pragma once

#include "verify/term/estimator.hpp"
#include "verify/trace/trace.hpp"

namespace sheath::verify {

/// Neighbouring moments mostly know the same, so the last estimator is kept with all that it has worked out.
class knowledge {
public:
  using corollaries = term_list (*)(term guard);

  knowledge(const world &launch, const trace &run, corollaries more = nullptr)
      : launch_(launch), run_(run), more_(more) {}

  /// It lasts until the next call.
  estimator &at(const moment &when) {
    if (const std::pair wanted(when.guard, when.facts); !last_ || last_for_ != wanted) {
      term_list known = known_at(launch_, run_, when);
      if (more_ != nullptr)
        known.append(more_(when.guard));
      last_.emplace(known);
      last_for_ = wanted;
    }
    return *last_;
  }

private:
  const world &launch_;
  const trace &run_;
  corollaries more_;
  std::optional<estimator> last_;
  std::pair<term, std::size_t> last_for_;
};

} // namespace sheath::verify
