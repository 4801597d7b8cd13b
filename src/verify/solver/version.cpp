#include "verify/solver/version.hpp"

#include "report/version.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FormatVariadic.h>

#include <z3.h>

namespace sheath::verify {

std::string solver_version() {
  unsigned major = 0, minor = 0, build = 0, revision = 0;
  Z3_get_version(&major, &minor, &build, &revision);
  return llvm::formatv("{0}.{1}.{2}", major, minor, build);
}

std::string versions() { return report::version() + " (LLVM " LLVM_VERSION_STRING ", Z3 " + solver_version() + ")"; }

} // namespace sheath::verify
