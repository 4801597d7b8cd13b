// The memory that the program gets from CUDA or SYCL has a static bound, and keeps to the budget.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"
#include "verify/host_claims.hpp"

namespace sheath::rules {

void check_budget(const subject &program, findings &out) {
  std::uint64_t sum = 0;
  for (const allocation &each : program.memory.allocations) {
    if (!each.bytes) {
      const bool is_sure = llvm::any_of(program.steps, [&](const step *at) {
        return is_allocation(*at) && program.place_of(*at) == each.where &&
               verify::host_claims({at->to.size}, {}, *at).is_exact();
      });
      out.add(
          is_sure, each.where,
          llvm::Twine(is_sure ? "there is no bound" : "cannot find a bound") +
              " on the memory that is allocated here; test its size, and how often it is allocated, against constants");
      continue;
    }
    const std::uint64_t before = std::exchange(sum, llvm::SaturatingAdd(sum, *each.bytes));
    if (const auto limit = program.memory.limit; limit && before <= *limit && sum > *limit)
      out.violated(each.where, "with this allocation the program needs " + llvm::Twine(sum) +
                                   " bytes, but its budget is " + llvm::Twine(*limit));
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
