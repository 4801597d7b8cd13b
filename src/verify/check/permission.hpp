// Whether the permissions of two work-items can cover the same byte.
#pragma once

#include "verify/check/inquiry.hpp"
#include "verify/term/estimator.hpp"

namespace sheath::verify {

/// An access to memory that work-items share, with what is worth computing once for it.
struct permission {
  const access *source = nullptr;
  std::size_t index = 0; ///< in its trace
  interval bytes{};      ///< holds every byte that any work-item touches
  term premise{};        ///< null until it is first needed
  term rough_offset{};
  term rough_premise{};               ///< without the tests of data, which rarely matter
  std::unique_ptr<estimator> known{}; ///< null until it is first needed
};

/// The distinct accesses of a trace to global and local memory.
std::vector<permission> permissions_of(const trace &run);

/// False if the regions or the ranges alone keep two permissions apart.
bool may_overlap(const permission &a, const permission &b);

/// The condition that `a` in the first work-item and `b` in the second share a byte.
term overlap(const access &a, const access &b, pairing &pair);

/// Null if `a` in the first work-item and `b` in the second cannot overlap while `is_unordered` holds; otherwise the
/// condition that they do.
term open_question(world &launch, const trace &run, permission &a, permission &b, pairing &pair, term is_unordered);

} // namespace sheath::verify
