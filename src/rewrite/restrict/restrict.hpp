// SYCL to restricted SYCL.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::restricting {

enum class synchronisation { minimal, every_kernel };

struct options {
  synchronisation sync = synchronisation::minimal;
  bool seals = false; ///< whether `sheath::seal()` is placed where that is proved right
};

/// The passes of `sheath restrict`, in order.
std::vector<pass> passes(const options &chosen);

} // namespace sheath::rewrite::restricting
