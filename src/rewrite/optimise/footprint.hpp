// The bytes that a command writes, and whether it stays within its buffers.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

struct extent {
  const host::object *base = nullptr;
  host::byte_range bytes{};
};

struct footprint {
  std::vector<extent> possible{}; ///< it writes nothing else
  std::vector<extent> certain{};  ///< it writes each of these bytes
};

/// There is one only if the command is proved to stay in bounds and not to fail, and has no effect but on memory.
/// It must be a copy, a fill or a launch, or a write by the host.
std::optional<footprint> footprint_of(survey &program, const step &command);

} // namespace sheath::rewrite::optimise
