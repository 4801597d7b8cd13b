// What the host program's buffers hold. Each write makes a new version, and a version never changes.
#pragma once

#include "verify/contract/logic.hpp"

#include <functional>

namespace sheath::host {
struct step;
}

namespace sheath::verify::host_logic {

/// A place in a version, and how it is read.
struct word {
  term offset{};
  unsigned bits = 0;
  bool is_unsigned = false;

  term cast(term value) const { return wrapped(value, contract::word_range(bits, is_unsigned)); }
};

struct version {
  const region *bytes = nullptr;
  const host::step *made_at = nullptr;
  /// Gives a word in terms of earlier versions, where that is known, and otherwise as `unknown`.
  std::function<term(const word &at, term unknown)> definition{};
  unsigned depth = 0; ///< of the chain of definitions
};

class versions {
public:
  explicit versions(contract::logic &with) : with_(with), state_(with.state_at(0, with.own())) {}

  /// One of which only facts say anything.
  const version &fresh(std::string name, const host::step *at);

  /// `earlier`, but for the `size` bytes at `start`. `inside` gets the place of a word from there, and may give null.
  const version &patched(const version &earlier, const host::step &at, term start, term size,
                         std::function<term(const word &)> inside, unsigned depth = 0);
  const version &merged(term condition, const version &if_true, const version &if_false);
  /// `definition` may read `earlier`, and versions that are at most `depth` deep.
  const version &defined(const version &earlier, const host::step *at, unsigned depth,
                         std::function<term(const word &, term)> definition);

  term read(const version &from, const word &at);

  /// Gives the version that a region of a contract stands for in a state, or null for a region that never changes.
  using binding = llvm::function_ref<const version *(const region &, term state)>;
  /// A contract's formula as one about versions. Null if it reads memory through a pointer that is not followed.
  term bound(term formula, binding version_of);

  /// Those that a term speaks of.
  std::vector<const version *> in(term formula) const;

private:
  term bound_call(term call, llvm::MutableArrayRef<term> operands, binding version_of);

  contract::logic &with_;
  const term state_; ///< the only one that is needed, since each version has a region of its own
  std::deque<version> all_;
  llvm::DenseMap<term, const version *> by_base_;
  llvm::DenseMap<std::tuple<const version *, term, unsigned>, term> words_;
};

} // namespace sheath::verify::host_logic
