// The places at which host code has a contract. They are in the model only if it is made from the marked texts.
#pragma once

#include "frontend/contract/host_code.hpp"
#include "host/program.hpp"

namespace sheath::host {

using frontend::contract::claim_kind;

struct claim {
  std::uint64_t key = 0;
  claim_kind kind = claim_kind::assertion;
};

/// Such a step has the contract's variables as the arguments of a `launch`. It follows a read of each buffer among them.
std::optional<claim> claim_at(const step &at);

/// Whether a step is a claim, or one of its reads.
bool is_of_claim(const step &at);

} // namespace sheath::host
