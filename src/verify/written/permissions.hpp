// The permissions that a kernel needs, as the clauses that a user would write.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::verify::written {

struct clause {
  enum class owner { kernel, barrier, loop };

  owner of = owner::kernel;
  report::location where{}; ///< of the kernel, the barrier or the loop
  std::string text{};       ///< with its keyword and its semicolon
};

struct permissions {
  std::string buffer{};
  std::vector<clause> clauses{}; ///< none if they cannot be written down
};

/// For each buffer that the kernel uses. They are only proposed: whether they are right is for a proof to say.
std::vector<permissions> propose_permissions(const ir::kernel &kernel);

} // namespace sheath::verify::written
