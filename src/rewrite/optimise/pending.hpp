// Whether the host could tell if some of its waits were left out.
#pragma once

#include "host/flow.hpp"
#include "rewrite/optimise/survey.hpp"

#include <llvm/ADT/BitVector.h>

namespace sheath::rewrite::optimise {

/// Follows the commands that may still be running. One that a missing wait would have ended is owed, until a later
/// wait ends it. The waits are needed if any step that must follow an owed command can be reached.
class pending_work {
public:
  explicit pending_work(survey &program);

  /// With `until`, a loop statement of the waits' own function, a wait is taken to follow that loop.
  bool can_do_without(llvm::ArrayRef<const site *> waits, const clang::Stmt *until = nullptr) const;

private:
  /// Unknown code counts as a command on every queue.
  struct work {
    const step *command = nullptr;
    const host::object *queue = nullptr;
  };

  /// What one step does to the work, which is numbered as in `work_`.
  struct role {
    llvm::BitVector starts{}, ends{}, must_follow{};
  };

  bool ends(const step &wait, const work &earlier) const;
  bool must_follow(const step &at, const work &earlier) const;
  bool has_conflict(const step &at, const work &earlier) const;

  survey &program_;
  bool has_one_queue_;
  std::vector<const host::object *> queues_; ///< by step
  std::vector<work> work_;
  std::vector<role> roles_; ///< by step
  std::vector<host::flag> flags_;
};

/// The command on whose own result a wait is called, as in `queue.memcpy(...).wait()`; otherwise null.
const step *command_waited_for(const survey &program, const step &wait);

} // namespace sheath::rewrite::optimise
