// Turns a work-item's function into a state machine that returns at each wait, and goes on there when called again.
#pragma once

#include "codegen/cpu/work_item.hpp"

namespace sheath::codegen::cpu {

/// What decides that suspended work-items go on.
enum class scheduling {
  none,     ///< the function is never suspended
  barriers, ///< all go on in the next round
  general,  ///< `__sheath_end_waits`
};

struct suspension {
  scheduling kind = scheduling::none;
  std::uint64_t frame_size = 0; ///< a multiple of its alignment
};

/// `recomputes` lets cheap values be computed again after a wait, where they would be kept in the frame.
suspension make_resumable(llvm::Function &item, bool recomputes);

} // namespace sheath::codegen::cpu
