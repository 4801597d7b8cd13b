// `sheath verify --emit-contracts`: the program, with the permissions that its kernels need written out.
#pragma once

#include "verify/command.hpp"

namespace sheath::rewrite {

/// Only what verifies again is written. The result has the verdicts, and writes the files under `directory`; or without
/// one, it has their text in place of the verdicts.
llvm::Expected<report::result> emit_contracts(const std::vector<frontend::source> &sources,
                                              const verify::request &wanted, const std::string &directory);

} // namespace sheath::rewrite
