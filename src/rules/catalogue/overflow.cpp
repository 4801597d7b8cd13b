// No signed arithmetic in a kernel overflows.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_overflow(const subject &program, findings &out) {
  program.add_proofs("verify.overflow", out);
  add_folded_arithmetic(program, "verify.overflow", out);
}

} // namespace sheath::rules
