#pragma once

#include <sheath/abi/guards.hpp>

#include <span>

namespace sheath::runtime::guards {

/// Gives each formula its value in a launch, or `abi::too_large`.
void evaluate(std::span<const abi::formula> formulas, const void *closure, const abi::geometry &shape,
              std::int64_t *values);

} // namespace sheath::runtime::guards
