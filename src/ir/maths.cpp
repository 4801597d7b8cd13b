#include "ir/maths.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::ir {

bool is_maths_function(llvm::StringRef name) {
  static constexpr llvm::StringRef names[] = {
      "acos",     "acosh", "asin",   "asinh", "atan",   "atan2",     "atanh",     "cbrt",  "ceil",
      "copysign", "cos",   "cosh",   "erf",   "erfc",   "exp",       "exp10",     "exp2",  "expm1",
      "fabs",     "fdim",  "floor",  "fma",   "fmax",   "fmin",      "fmod",      "frexp", "hypot",
      "ilogb",    "j0",    "j1",     "jn",    "ldexp",  "lgamma",    "llrint",    "log",   "llround",
      "log10",    "log1p", "log2",   "logb",  "lrint",  "lround",    "modf",      "pow",   "rint",
      "remquo",   "round", "scalbn", "sin",   "sincos", "nearbyint", "nextafter", "sinh",  "sqrt",
      "tan",      "tanh",  "tgamma", "trunc", "y0",     "y1",        "remainder", "yn"};
  return llvm::is_contained(names, name) || (name.consume_back("f") && llvm::is_contained(names, name));
}

bool is_library_function(llvm::StringRef name) {
  return is_maths_function(name) || name == "printf" || name == "__assert_fail";
}

} // namespace sheath::ir
