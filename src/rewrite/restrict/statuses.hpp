// The statuses that a program leaves unread.
#pragma once

#include "rewrite/pass.hpp"
#include "rewrite/tokens.hpp"

namespace sheath::rewrite::restricting {

/// Whether the tokens from `first` up to `end` use the value of the last error, and so may recover from a failure.
bool reads_last_error(const token_list &tokens, std::size_t first, std::size_t end);

/// Sends the failure of each release, event and copy of rows whose status nothing reads to the fault handler. It comes last, since the
/// optimisations move and remove such calls.
llvm::Expected<changes> require_statuses(const tree &program);

} // namespace sheath::rewrite::restricting
