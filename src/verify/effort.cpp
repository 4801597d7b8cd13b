#include "verify/effort.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ThreadPool.h>

#include <numeric>

namespace sheath::verify {
namespace {

constexpr std::uint64_t for_a_program = 24'000'000;
constexpr std::uint64_t least_share = 500'000;

thread_local effort_limit *innermost = nullptr;

/// Gives each of `jobs` the same share, and keeps only those that ran out. Returns what all of them spent.
std::uint64_t run_round(std::vector<std::size_t> &jobs, std::uint64_t share,
                        llvm::function_ref<void(std::size_t)> work) {
  std::vector<std::uint64_t> spent(jobs.size());
  llvm::DefaultThreadPool pool;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    pool.async([&, i] {
      const effort_limit limit(share);
      work(jobs[i]);
      spent[i] = limit.spent();
    });
  pool.wait();
  std::size_t next = 0;
  llvm::erase_if(jobs, [&](std::size_t) { return spent[next++] <= share; });
  return std::reduce(spent.begin(), spent.end());
}

} // namespace

effort_limit::effort_limit(std::uint64_t units) : limit_(units), outer_(std::exchange(innermost, this)) {}
effort_limit::~effort_limit() { innermost = outer_; }

void spend_at_most(std::int64_t units, llvm::function_ref<void()> work) {
  std::optional<effort_limit> limit(std::clamp<std::int64_t>(effort_left().value_or(units), 0, units));
  work();
  const std::uint64_t spent = limit->spent();
  limit.reset();
  spend_effort(spent);
}

void spend_effort(std::uint64_t units) {
  if (innermost != nullptr)
    innermost->spent_ += units;
}

bool is_out_of_effort() { return effort_left().value_or(0) < 0; }

std::optional<std::int64_t> effort_left() {
  if (innermost == nullptr)
    return std::nullopt;
  return static_cast<std::int64_t>(innermost->limit_ - innermost->spent_);
}

void share_effort(std::size_t count, llvm::function_ref<void(std::size_t)> work) {
  std::vector<std::size_t> jobs(count);
  std::iota(jobs.begin(), jobs.end(), 0);
  const std::uint64_t share = std::max(least_share, for_a_program / std::max<std::size_t>(count, 1));
  const std::uint64_t left = for_a_program - std::min(for_a_program, run_round(jobs, share, work));
  if (!jobs.empty() && left / jobs.size() >= 2 * share)
    run_round(jobs, left / jobs.size(), work);
}

} // namespace sheath::verify
