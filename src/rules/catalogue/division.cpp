// No kernel divides an integer by zero.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_division(const subject &program, findings &out) {
  program.add_proofs("verify.division", out);
  add_folded_arithmetic(program, "verify.division", out);
}

} // namespace sheath::rules
