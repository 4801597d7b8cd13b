// A ticket is what an atomic addition returns. While a counter only goes up, no two work-items get the same one.
#pragma once

#include "verify/trace/path.hpp"

namespace sheath::verify {

/// Claims that `ticket`, which `addition` returns from an offset in `counters`, is the work-item's own.
void claim_ticket(path &at, const llvm::Instruction &addition, const region &counters, term offset, term ticket);

/// Takes back the claims on counters that something else writes, or that may wrap round.
void settle_tickets(world &launch, trace &run);

} // namespace sheath::verify
