// SYCL to restricted SYCL.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::restricting {

enum class synchronisation { minimal, every_kernel };

struct options {
  synchronisation sync = synchronisation::minimal;
};

/// The passes of `sheath restrict`, in order.
std::vector<pass> passes(const options &chosen);

} // namespace sheath::rewrite::restricting
