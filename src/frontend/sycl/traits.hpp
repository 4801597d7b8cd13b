#pragma once

#include "frontend/device_unit.hpp"

#include <sheath/abi/traits.hpp>

#include <map>

namespace sheath::frontend {

/// Gathers the "sheath.trait" annotations of a function and of all that it calls.
class trait_finder {
public:
  explicit trait_finder(const device_unit &unit) : unit_(unit) {}

  const std::vector<abi::trait> &traits_of(const llvm::Function &function);

private:
  const device_unit &unit_;
  std::map<const llvm::Function *, std::vector<abi::trait>> known_;
};

} // namespace sheath::frontend
