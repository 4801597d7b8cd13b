// No two work-items store the same value in the same place without order.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_same_value_race(const subject &program, findings &out) { program.add_proofs("verify.same-value-race", out); }

} // namespace sheath::rules
