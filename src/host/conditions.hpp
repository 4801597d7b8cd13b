// The conditions under which the program gets to a step.
#pragma once

#include "host/program.hpp"

namespace sheath::host {

struct way {
  std::vector<const term *> conditions{}; ///< each holds whenever the step is reached
  /// Whether the step is also reached whenever they all hold, unless a call of a library fails or a loop never ends.
  bool is_complete = true;
};

class conditions {
public:
  explicit conditions(const program &model);

  /// The way to a step from the start of the program, or from the start of `outer`, a step around it.
  [[nodiscard]] way to(const step &at, const step *outer = nullptr) const;

private:
  void pass(llvm::ArrayRef<step> steps, const step &goal, unsigned &bypassed, way &found) const;
  [[nodiscard]] bool leaves(llvm::ArrayRef<step> arm, const step &goal) const;

  const program &model_;
  std::vector<unsigned> farthest_; ///< by step: the index of the last landing of a jump in it
};

} // namespace sheath::host
