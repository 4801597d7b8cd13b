// A limit on the work of many proofs together, so that a program with many hard kernels still takes seconds.
// The unit is Z3's resource count, which does not depend on the machine.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <optional>

namespace sheath::verify {

/// While it lives, this thread's proofs give up, undecided, once they have spent `units`.
class effort_limit {
public:
  explicit effort_limit(std::uint64_t units);
  effort_limit(const effort_limit &) = delete;
  ~effort_limit();

  std::uint64_t spent() const { return spent_; }

private:
  friend void spend_effort(std::uint64_t units);
  friend std::optional<std::int64_t> effort_left();

  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
  effort_limit *outer_;
};

/// Calls `work` with at most `units` of the effort that is left.
void spend_at_most(std::int64_t units, llvm::function_ref<void()> work);

void spend_effort(std::uint64_t units);
bool is_out_of_effort();

/// Negative once it has run out, and empty without a limit.
std::optional<std::int64_t> effort_left();

/// Calls `work` with each number below `count`, in parallel, and each with an equal share of one program's effort.
/// Those that run out are called again, with what the others left.
void share_effort(std::size_t count, llvm::function_ref<void(std::size_t)> work);

} // namespace sheath::verify
