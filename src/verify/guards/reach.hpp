// How far an access can reach, in terms that a launch can evaluate.
#pragma once

#include "verify/guards/formulas.hpp"
#include "verify/trace/knowledge.hpp"

namespace sheath::verify {

/// A number of bytes: `margin` more than the least of the `alternatives`, each of which is the greatest of its terms.
struct distance {
  llvm::SmallVector<term_list, 2> alternatives{};
  wide margin = 0;
};

/// Where `condition` holds an access stays within these distances of its region's base; elsewhere it is never made.
struct reach {
  term condition{};
  distance before{}, after{};
};

class reach_finder {
public:
  reach_finder(world &launch, const trace &run, const formula_list &formulas, llvm::ArrayRef<term> sizes);

  /// Whether an access is inside a region of known length in every launch.
  bool is_always_inside(const access &made);

  /// Nothing if no bound was found that a correct launch is likely to meet.
  std::optional<reach> reach_of(const access &made);

private:
  std::optional<distance> distance_of(const access &made, term value);
  llvm::SmallVector<term_list, 2> bounds_on(const access &made, term value);
  term bounded_apart(const access &made, term value, llvm::ArrayRef<term> atoms);
  term at_last_tiles(const access &made, term value);
  term condition_of(const access &made);

  world &launch_;
  const formula_list &formulas_;
  /// Of two bounds, the first picks the one that the kernel's own tests give, and the second that of the geometry.
  std::array<estimator::preference, 2> preferences_;
  valuation small_launch_;

  knowledge known_;
  llvm::DenseMap<std::tuple<term, std::size_t, term>, llvm::SmallVector<term_list, 2>> bounds_;
};

} // namespace sheath::verify
