#include "verify/solver/version.hpp"

#include <llvm/Support/FormatVariadic.h>

#include <z3.h>

namespace sheath::verify {

std::string solver_version() {
  unsigned major = 0, minor = 0, build = 0, revision = 0;
  Z3_get_version(&major, &minor, &build, &revision);
  return llvm::formatv("{0}.{1}.{2}", major, minor, build);
}

} // namespace sheath::verify
