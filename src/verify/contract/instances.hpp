// The instances of universal facts that bear on a question. The solver never sees a quantifier.
#pragma once

#include "verify/contract/simplifier.hpp"

namespace sheath::verify::contract {

/// A fact is instantiated where that makes one of its innermost applications, such as `a[i + 1]`, equal to one that the
/// question has. Hypotheses are universal in the work-item and in the iteration.
class instantiator {
public:
  instantiator(writers &memory, const statement &goal, const fixed_values &fixed);

  /// The hypotheses for the goal's own work-item, in its own iteration of a loop or in the last.
  term_list own_instances(bool of_hints);

  /// True conditions that it has not given before, and that are not simplified. `question` is.
  term_list instances_for(llvm::ArrayRef<term> question);

  /// The body of a quantifier, for variables that may be anything.
  term opened(term quantifier);

private:
  struct universal {
    term_list variables{}, required{};
    term_list triggers{};
    std::function<term(const assignment &)> instance{};
  };

  void add_hypotheses();
  void add_hypothesis(const statement &known);
  void add_quantifier(term name);
  void add_triggers(universal &to, term formula, unsigned depth = 0);
  void find_quantifiers(term condition, bool is_positive);
  term instance_of(const statement &known, const item &ids, llvm::ArrayRef<term> counters);
  void match(const universal &fact, const assignment &partial, bool has_begun);
  std::vector<assignment> unified(const universal &fact, const assignment &partial, term pattern, term actual);
  void add(term instance);

  writers &memory_;
  logic &with_;
  const statement &goal_;
  fixed_values fixed_;
  bool has_hypotheses_ = false;
  std::deque<statement> facts_;
  std::deque<universal> universals_;
  llvm::DenseMap<unsigned, term_list> applications_;
  subterms seen_;
  llvm::DenseSet<std::pair<term, char>> walked_;
  llvm::DenseSet<term> given_;
  term_list found_, witnesses_;
  unsigned attempts_ = 0;
};

} // namespace sheath::verify::contract
