// `--sync`, which `restrict` and `harden` share.
#pragma once

#include "command.hpp"

#include "rewrite/restrict/restrict.hpp"

namespace sheath::tool {

struct sync_option : llvm::cl::opt<rewrite::restricting::synchronisation> {
  using enum rewrite::restricting::synchronisation;

  explicit sync_option(command &owner)
      : opt("sync", llvm::cl::sub(owner.options), llvm::cl::desc("Where the host waits"),
            llvm::cl::values(clEnumValN(minimal, "minimal", "Only where it must (default)"),
                             clEnumValN(every_kernel, "every-kernel", "After each kernel"))) {}
};

} // namespace sheath::tool
