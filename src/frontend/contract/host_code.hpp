// Contracts in host code. Each becomes a device function with that contract and no body, whose parameters are the
// variables that it names, and a call in the host code that shows their values to the model of the host program.
#pragma once

#include "frontend/contract/statements.hpp"
#include "report/finding.hpp"

#include <llvm/ADT/StringSet.h>

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace sheath::frontend::contract {

/// What the host does with a contract where it calls `__sheath_claim(key * claim_kinds + kind, values...)`.
enum class claim_kind { entry, exit, assertion, assumption, loop_head };
inline constexpr unsigned claim_kinds = 8;
inline constexpr llvm::StringLiteral claim_function = "__sheath_claim";
/// With its key, the name of the device function.
inline constexpr llvm::StringLiteral host_prefix = "__sheath_host_";

/// A number or a pointer that a contract may name, such as `count`, `image.pixels` or `values.size()`.
struct host_variable {
  std::vector<std::string> spelling{};
  std::string type{}, value{};
  unsigned from = 0, to = ~0U; ///< its scope
  bool is_fixed = false;       ///< it is the same when the function returns, or a parameter that is passed by value
};

struct host_function {
  std::string name{};
  unsigned start = 0;                   ///< where a function may be declared before it
  unsigned body = 0, end = 0;           ///< the offsets of its braces
  std::vector<unsigned> declarations{}; ///< the offsets of its name
  std::vector<host_variable> variables{};
};

/// The functions of the user's that are no templates, with their variables of these names. `offset_of` gives nothing
/// for a place outside the files that have contracts.
std::vector<host_function>
find_host_functions(const clang::ASTContext &syntax, const llvm::StringSet<> &names,
                    llvm::function_ref<std::optional<unsigned>(clang::SourceLocation)> offset_of);

} // namespace sheath::frontend::contract
