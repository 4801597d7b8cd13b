// The facts that a walk through the host program has gathered, and proofs from them.
#pragma once

#include "verify/host_logic/values.hpp"
#include "verify/host_logic/versions.hpp"

#include <llvm/ADT/SetVector.h>

namespace sheath::verify::host_logic {

struct party;

struct fact {
  term guard{}, formula{};
  const party *promised_by = nullptr; ///< it is true only if that one's contract is proved
  std::vector<std::string> assumes{};
};

struct ruling {
  verdict is = verdict::unknown;
  std::string example{}; ///< as in `, with n = 3, i = 0`
  llvm::SetVector<const party *> rests_on{};
  std::vector<std::string> assumes{};
  std::vector<const version *> blanks{}; ///< that the goal speaks of, and nothing else does
};

class knowledge {
public:
  knowledge(contract::logic &with, const values &numbers, const versions &memory)
      : with_(with), numbers_(numbers), memory_(memory) {}

  /// It serves the questions that speak of one of `about`; or, without any, all questions.
  void add(fact known, llvm::ArrayRef<const version *> about = {});

  /// It is violated only if it is false on some input whatever else memory holds.
  ruling ask(term guard, term goal);

private:
  std::vector<const fact *> bearing_on(term guard, term goal, ruling &result) const;

  contract::logic &with_;
  const values &numbers_;
  const versions &memory_;
  std::deque<fact> facts_;
  llvm::DenseMap<const version *, std::vector<const fact *>> about_; ///< null for those that serve all questions
};

} // namespace sheath::verify::host_logic
