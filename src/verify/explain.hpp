// Permissions and assumptions in the user's terms.
#pragma once

#include "verify/check/checks.hpp"

namespace sheath::verify {

/// The permissions that a work-item needs, phase by phase, as lines of text.
std::string explain_permissions(const subject &on, const trace &run);

/// What the proofs about a trace rest on, other than the user's options.
std::vector<std::string> list_assumptions(const subject &on, const trace &run, const bounds_conclusion &bounds);

} // namespace sheath::verify
