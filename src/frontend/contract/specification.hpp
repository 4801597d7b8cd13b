// The contracts of a file: what the user wrote, and the kernel IR in which marks stand for it.
#pragma once

#include "frontend/source.hpp"

namespace sheath::frontend::contract {

/// A `context` is two clauses, a precondition and a postcondition.
enum class role { precondition, postcondition, loop_invariant, kernel_invariant, assertion, assumption, measure };

struct clause {
  role is = role::assertion;
  bool is_of_barrier = false;
  std::string keyword{};
  std::string text{};              ///< the expression, on one line
  report::location where{}, end{}; ///< of the keyword, and of the semicolon
};

/// A function that has a contract, or annotations in its body.
struct function {
  std::string name{};
  report::location where{}; ///< equal to that of the kernel, if it is one
  bool takes_reals = false; ///< its contract says `real_arithmetic`
  bool takes_item = false;  ///< it has an `nd_item`, as a kernel has after `migrate`
  bool takes_reducer = false;
};

/// A function of the module, and the one with marks that says what it does.
struct counterpart {
  llvm::Function *plain = nullptr;
  ir::kernel marked{};
};

/// A contract in host code.
struct host_claim {
  std::uint64_t key = 0; ///< by which the host texts name it
  std::string function{};
  report::location where{};
  std::size_t first_clause = 0, end_clause = 0;
  std::vector<unsigned> conditions{}; ///< the clauses of which the host texts make a part a condition of what follows
  std::optional<ir::kernel> marked{}; ///< a function with that contract and no body
};

/// A file with a call for each claim, for the model of the host program.
struct host_text {
  std::string path{}, text{};
};

/// Marks name clauses, functions and names by their indices here.
struct specification {
  std::vector<clause> clauses{};
  std::vector<function> functions{};
  std::vector<std::string> names{}; ///< of bound variables and ghost parameters

  std::vector<counterpart> annotated{};   ///< for each kernel that runs code with annotations
  std::vector<counterpart> definitions{}; ///< for the declaration that the calls of a recursive function name
  std::vector<ir::kernel> helpers{};      ///< each function that has a contract, as a kernel of its own

  std::vector<host_claim> host_claims{};
  std::vector<host_text> host_texts{};

  /// One for each contract that belongs to no code that a kernel runs.
  std::vector<report::finding> unchecked{};

  /// Null for a kernel without annotations.
  const ir::kernel *marked(const ir::kernel &plain) const;
  /// Null unless `callee` is recursive.
  const ir::kernel *definition_of(const llvm::Function *callee) const;
};

/// As `compile_kernels`. The kernels do what the file does without its comments, and the module also holds the
/// contracts. A malformed one is a failure at its line and column.
llvm::Expected<ir::program> compile(const source &input, const overlay &in_memory = {}, bool for_rules = false);

/// Nothing unless the module is from `compile`, and its files have a contract.
std::optional<specification> specification_of(const llvm::Module &module);

} // namespace sheath::frontend::contract
