// The steps that use a command's memory while it may still be running.
#pragma once

#include "host/effects.hpp"
#include "host/flow.hpp"

namespace sheath::host {

/// Two steps that may use the same bytes at the same time, one of them writing.
struct clash {
  const step &command, &later;
  const region &held, &used; ///< by each of them
  bool is_sure;              ///< on the paths that have been followed so far
};

/// Calls `visit` each time that a data-flow analysis meets one, so the last call for two steps is about all paths.
/// Returns false if the program has too many commands to follow them all.
bool for_each_clash(const program &model, const kernel_permissions &kernels, llvm::ArrayRef<flag> flags,
                    llvm::function_ref<void(const clash &)> visit);

/// The calls that write a variable or the heap in the background, while the host may read or write the same number.
llvm::DenseSet<const clang::Stmt *> find_overtaken_commands(const program &model);

} // namespace sheath::host
