// The contract of a kernel under one launch: what the other proofs may take from it, and its own verdict.
#pragma once

#include "verify/check/inquiry.hpp"
#include "verify/contract/logic.hpp"

namespace sheath::verify::contract {

struct claim;

bool has_contract(const ir::kernel &kernel);

class kernel_contract {
public:
  /// Null if the kernel runs no code with annotations.
  static std::unique_ptr<kernel_contract> of(const subject &on);
  kernel_contract(const subject &on, written::specification contracts);

  /// Makes the preconditions facts of the world, after checking them if the launch is one of the host's. Returns a
  /// refusal if they cannot be satisfied.
  std::optional<report::finding> take_preconditions(const launch &known, bool is_from_host);

  /// Whether the preconditions that were taken have yet to be shown to hold of some launch.
  bool may_be_vacuous() const;
  /// In place of taking the preconditions, looks for a launch that meets them. Returns a finding if it has none.
  std::optional<report::finding> find_launch();

  /// Adds to the world what quantified preconditions say of the elements on which a trace's accesses depend.
  void apply_preconditions(trace &run);

  /// A witness may break a precondition on memory. Where that could matter, its fault becomes undecided.
  void doubt_witnesses(conclusion &found) const;

  /// `safety` has the verdicts on races, divergence and bounds. What the proof rests on is added to `assumes`.
  conclusion check(std::array<verdict, 3> safety, std::vector<std::string> &assumes);

private:
  term_list parts_of(const claim &precondition);
  void take(const claim &precondition, const launch *known);
  bool meets(term condition, unsigned clause, const launch &known);
  bool is_unseen(term condition) const;
  void learn(term condition);
  report::finding unsatisfiable(unsigned clause) const;

  const subject &on_;
  const written::specification contracts_;
  const ir::kernel &marked_;
  logic with_;
  conclusion result_;
  std::optional<report::finding> refusal_;
  std::vector<std::string> assumed_;
  term_list on_memory_; ///< the preconditions that read it
  unsigned last_clause_ = 0;
  bool is_plain_ = true;   ///< the preconditions speak only of numbers that are the same for all work-items
  bool is_broken_ = false; ///< by the launch
  bool accesses_depend_on_memory_ = false;
};

} // namespace sheath::verify::contract
