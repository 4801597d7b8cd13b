// Built-ins that stand for instructions of a GPU. They exist only in the device pass.
#pragma once

#include <sheath/abi/builtins.hpp>

/// A bit for each lane that makes this call together with the caller. To the verifier, it may give anything.
SHEATH_BUILTIN unsigned __sheath_active_lanes() noexcept;

/// Lets the one operation that gave `value` use the device's approximate instruction. It becomes LLVM's `afn` flag.
SHEATH_BUILTIN [[gnu::const]] float __sheath_approximate(float value) noexcept;
