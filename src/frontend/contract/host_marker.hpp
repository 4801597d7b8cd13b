// The device function and the calls that stand for each contract in host code.
#pragma once

#include "frontend/contract/marker.hpp"
#include "frontend/contract/placement.hpp"

namespace sheath::frontend::contract {

class host_marker {
public:
  host_marker(const outline &program, specification &into, marker &marks, complaint &wrong, insertions &for_device)
      : program_(program), into_(into), marks_(marks), wrong_(wrong), for_device_(for_device) {}

  const host_function *function_around(unsigned offset) const;
  /// The one that some of these tokens declare, or null.
  const host_function *function_in(words tokens) const;

  /// Returns false if there is no owner, or the contract has what host code cannot have.
  bool add_contract(const host_function *owner, llvm::ArrayRef<statement> contract);
  void add_statement(const host_function &owner, const statement &source, unsigned comment, bool lacks_braces);
  /// `loop` starts with the loop's keyword.
  void add_invariants(const host_function &owner, llvm::ArrayRef<statement> invariants, words loop);

  /// What to insert for the model of the host program.
  insertions finish();

private:
  struct site {
    std::uint64_t key;
    code arguments; ///< each after a comma
    unsigned place;

    code call(claim_kind kind) const;
  };

  site declare(const host_function &owner, std::vector<statement> clauses, unsigned seen_from);
  void insert(unsigned offset, const code &text) { llvm::append_range(for_host_[offset], text); }

  const outline &program_;
  specification &into_;
  marker &marks_;
  complaint &wrong_;
  insertions &for_device_;
  insertions for_host_;
  std::map<const host_function *, std::vector<statement>> contracts_;
};

} // namespace sheath::frontend::contract
