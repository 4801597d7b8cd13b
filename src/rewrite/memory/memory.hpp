// `sheath memory`: changes where a CUDA program keeps its buffers, and which of its copies it still makes.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite {

enum class memory_model {
  traditional, ///< as it is
  automatic,   ///< for each buffer: device memory, pinned host memory with copies that do not block, or zero-copy
  zero_copy,   ///< kernels use the host's own objects, in mapped memory
  unified,     ///< kernels use the host's own objects, in managed memory
};

/// CUDA to CUDA. Each change, and each copy that is kept, is a note.
std::vector<pass> change_memory(memory_model wanted);

/// The same, and then a refusal if the result does not compile.
std::vector<pass> change_memory_checked(memory_model wanted);

} // namespace sheath::rewrite
