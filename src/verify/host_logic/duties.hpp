// The clauses that one step has to meet, and those that it makes true.
#pragma once

#include "verify/host_logic/meeting.hpp"

namespace sheath::verify::host_logic {

/// For a launch or a claim that is reached under `guard`. Of a kernel's preconditions it takes those on memory.
void discharge(setting &shared, const host::program &model, const host::step &at, party &owner, term guard,
               meeting::contents held);

/// Whether a claim is the start of a function that only the program's caller calls there.
bool is_called_from_outside(const host::step &claim);

/// How the results list a clause that the host code takes for granted.
std::string assumption_text(const frontend::contract::clause &source, const party &owner);

} // namespace sheath::verify::host_logic
