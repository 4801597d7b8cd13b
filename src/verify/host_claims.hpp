// Claims about the numbers of a host program, at one of its steps.
#pragma once

#include "host/conditions.hpp"
#include "verify/solver/solver.hpp"
#include "verify/verify.hpp"

namespace sheath::verify {

class host_claims {
public:
  /// About `numbers`, of which a null one may be anything, where `conditions` hold.
  host_claims(llvm::ArrayRef<const host::term *> numbers, llvm::ArrayRef<const host::term *> conditions,
              const host::step &at);

  term operator[](std::size_t index) const { return values_[index]; }

  struct judgement {
    verdict is = verdict::proved;
    std::string example{}; ///< where only some inputs break the claim, such as ` when n = 0`
  };
  /// With `only_if_always`, a claim that some inputs meet is never violated.
  judgement judge(term claim, bool only_if_always = false);

  interval range(term value);

  /// Empty where a bound would rest on nothing but the type of a number from outside.
  std::optional<std::uint64_t> upper_bound(term value);

  /// Whether the program can give the numbers every value that the conditions allow.
  [[nodiscard]] bool is_exact() const { return is_exact_; }

private:
  term_store terms_;
  solver oracle_;
  term_list values_, unknowns_, facts_;
  bool is_exact_ = true;
};

/// Whether a condition says nothing of a symbol but that it is above or below something.
bool only_bounds(const host::term *condition, const host::term &symbol);

/// The bytes of its object that a host's write is sure to have covered when `loop`, a step around it, runs to its end.
std::optional<host::byte_range> swept_by(const host::step &write, const host::step &loop, const host::conditions &ways);

} // namespace sheath::verify
