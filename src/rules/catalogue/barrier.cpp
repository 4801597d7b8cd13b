// All of a group reach each barrier together.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_barrier(const subject &program, findings &out) { program.add_proofs("verify.divergence", out); }

} // namespace sheath::rules
