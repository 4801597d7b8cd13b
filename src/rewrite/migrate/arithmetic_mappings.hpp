// The rows for the arithmetic that kernels call.
#pragma once

#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {

/// A suffix of CUDA's, with the portable header's direction and the function that rounds to an integer in that way.
struct rounding_mode {
  std::string suffix;
  std::string direction; ///< empty for the nearest
  std::string function;
};

llvm::ArrayRef<rounding_mode> rounding_modes();

/// The text that converts argument 0 from one type to another of less precision.
std::string rounded_conversion(const rounding_mode &mode, const std::string &to, const std::string &from);

std::vector<mapping> function_mappings();
std::vector<mapping> integer_mappings();
std::vector<mapping> packed_mappings();
std::vector<mapping> real_mappings();
std::vector<mapping> narrow_mappings();
std::vector<mapping> byte_real_mappings();

} // namespace sheath::rewrite::migrate
