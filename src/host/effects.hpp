// Which bytes a step may read and write.
#pragma once

#include "host/program.hpp"

#include <functional>

namespace sheath::host {

struct permission {
  bool reads = true;
  bool writes = true;
};

/// What a kernel does, which the model does not know: its user says. The defaults allow everything.
struct kernel_permissions {
  std::function<permission(const step &launch, const argument &passed)> through{};
  /// For a `__device__`, `__constant__` or `__managed__` variable.
  std::function<permission(const step &launch, const object &variable)> on_variable{};
  /// Whether it may use pointers that it loads from memory, and so reach any exposed object.
  std::function<bool(const step &launch)> follows_pointers{};
};

struct effect {
  region bytes{};
  permission may{};
};

/// True of a copy, a fill and a launch, whose effects take place some time between the step and a wait for it.
bool is_command(const step &at);

/// The effects of the step itself, without those inside it. To allocate or release an object is to write it.
std::vector<effect> effects_of(const program &model, const step &at, const kernel_permissions &kernels);

/// Whether the order of two effects can matter.
bool conflict(const effect &one, const effect &other);

} // namespace sheath::host
