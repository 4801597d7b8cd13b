// Whether the host still waits wherever it must, once copies no longer block or no longer exist.
#pragma once

#include "rewrite/memory/survey.hpp"

namespace sheath::rewrite::memory {

/// How a rewritten program would differ in what it shares and when it waits.
struct schedule {
  llvm::DenseSet<const step *> relaxed{};                ///< steps that made the host wait, and no longer do
  llvm::DenseSet<const step *> dropped{};                ///< copies and frees that no longer happen
  llvm::DenseSet<const step *> waits{};                  ///< steps after which the host now waits for everything
  llvm::DenseMap<const object *, host::region> merged{}; ///< device objects that are these bytes of the host's now
  llvm::DenseSet<const object *> managed{};              ///< host objects, whose copies may no longer block
};

/// The host goes on to `at` while `pending` may still be running, and that can be noticed.
struct hazard {
  const step *pending = nullptr;
  const step *at = nullptr;
};

/// Whether a command that is not dropped uses memory which `plan` shares.
bool uses_shared_memory(const survey &program, const schedule &plan, const step &command);

std::optional<hazard> find_hazard(const survey &program, const schedule &plan);

/// Such as "line 12 reads 'image'".
std::string describe(const hazard &found, const step &from);

} // namespace sheath::rewrite::memory
