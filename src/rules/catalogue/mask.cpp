// The mask of a sub-group collective names just the lanes that make the call.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_mask(const subject &program, findings &out) { program.add_proofs("verify.mask", out); }

} // namespace sheath::rules
