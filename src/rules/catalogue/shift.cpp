// No kernel shifts by a negative amount, or by the width of the type or more.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_shift(const subject &program, findings &out) {
  program.add_proofs("verify.shift", out);
  add_folded_arithmetic(program, "verify.shift", out);
}

} // namespace sheath::rules
