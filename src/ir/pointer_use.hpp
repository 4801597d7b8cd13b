// What a kernel does through each of its pointer parameters, wherever they point.
#pragma once

#include "ir/kernel.hpp"

#include <optional>

namespace sheath::ir {

struct pointer_uses {
  std::vector<abi::access> of_parameter{};
  std::vector<llvm::LoadInst *> unchanging_loads{}; ///< those that go only through parameters which are never written
  bool has_barriers = false;                        ///< or relaxed atomics: other work-items' writes may be seen
};

/// Traces every access to a parameter or to the kernel's own memory. Nothing if one cannot be traced, as when its
/// pointer was loaded from memory, or if the kernel may see the writes of another kernel or of the host while it runs.
std::optional<pointer_uses> trace_pointer_uses(llvm::Function &kernel);

} // namespace sheath::ir
