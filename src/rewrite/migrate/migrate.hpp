// CUDA to plain SYCL 2020.
#pragma once

#include "report/render.hpp"
#include "rewrite/pass.hpp"

namespace sheath::rewrite::migrate {

/// The passes of `sheath migrate`. They leave a program without CUDA as it is, and do not check that the result compiles.
std::vector<pass> passes();

/// A pass that runs before these. If it fails for want of a vendor library's header, it reports what they would.
pass with_migration_errors(pass earlier);

/// Those, and the check.
std::vector<pass> checked_passes();

/// Migrates without writing. The result counts the names of CUDA's that the program uses, and has every refusal.
llvm::Expected<report::result> survey(std::vector<frontend::source> sources);

} // namespace sheath::rewrite::migrate
