// Small copies and fills as kernels. Between the kernels of a graph, the driver's own cost several times as much,
// because they run on another engine.
#pragma once

#include "cuda/driver.hpp"

namespace sheath::runtime::cuda {

class small_transfers {
public:
  /// Tries once, in the device's context. If the driver cannot compile them, `enqueue` takes nothing.
  void load();

  /// Adds a copy or a fill to a stream, if it is small enough and the device can address its memory.
  status enqueue(handle native, const command &work, bool &taken) const;

private:
  bool was_tried_ = false;
  handle module_ = nullptr;
  handle copy_bytes_ = nullptr;
  handle copy_words_ = nullptr;
  handle fill_words_ = nullptr;
};

} // namespace sheath::runtime::cuda
