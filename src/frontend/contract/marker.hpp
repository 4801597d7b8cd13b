// The code that stands for each statement of a contract. placement.cpp decides where it goes.
#pragma once

#include "frontend/contract/expressions.hpp"
#include "frontend/contract/outline.hpp"
#include "frontend/contract/specification.hpp"
#include "frontend/contract/statements.hpp"

namespace sheath::frontend::contract {

/// Adds the clauses and the functions that it makes code for to a specification.
class marker {
public:
  marker(const outline &program, specification &into, glossary &known, complaint &wrong)
      : program_(program), into_(into), known_(known), wrong_(wrong) {}

  /// An expression that evaluates one clause.
  code clause_for(const statement &source, role is, licence allowed, bool is_of_barrier = false);

  /// Statements for the clauses of `contract` that count as `is`, which is a precondition or a postcondition.
  code clauses_for(llvm::ArrayRef<statement> contract, role is, const licence &allowed, bool is_of_barrier = false);

  /// The statements that a function starts with, and those that must follow the declarations of `late_names`.
  std::pair<code, code> entry_for(function described, words result_type, llvm::ArrayRef<statement> contract,
                                  words late_names, unsigned place);

  code pure_function(const statement &source, llvm::ArrayRef<statement> contract);
  code ghost(const statement &source);
  /// For `given {...}`, an expression to come before the call. For `yields {...}`, statements to follow it.
  code mapping(const statement &source);

private:
  code ghost_parameter(const statement &source, std::vector<std::string> &outputs);
  code value(words source, unsigned place, const licence &allowed = {}) {
    return translate(source, place, allowed, known_, wrong_);
  }

  const outline &program_;
  specification &into_;
  glossary &known_;
  complaint &wrong_;
};

/// With a space wherever the source has any.
std::string text_of(words all);

/// Null if a `pure` statement declares no function.
const word *name_of_pure(const statement &source);

} // namespace sheath::frontend::contract
