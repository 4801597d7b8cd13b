// A launch statement, taken apart:
//
//     QUEUE.parallel_for<NAME>(GEOMETRY, [CAPTURES](PARAMETER) ATTRIBUTES BODY);
//
// It may be inside `QUEUE.submit([&](sycl::handler &h) { ACCESSORS h. ... })`, and may end in `.wait()`.
#pragma once

#include "rewrite/fuse/knowledge.hpp"
#include "rewrite/fuse/variables.hpp"

namespace sheath::rewrite::fuse {

struct capture {
  const clang::VarDecl *variable = nullptr;
  std::optional<span> initialiser{}; ///< of an init-capture
  std::int64_t offset = 0;           ///< in the closure
  /// Where the body names it. A macro's text cannot be changed, so a name that one holds is fixed.
  std::vector<const clang::DeclRefExpr *> uses{};
  bool has_fixed_name = false;
};

/// The declaration of a local accessor.
struct accessor {
  const clang::VarDecl *variable = nullptr;
  span text{}, name{}, handler{};
};

struct launch {
  const clang::Stmt *statement = nullptr;
  const clang::ASTContext *context = nullptr;
  const clang::LambdaExpr *kernel = nullptr;

  span text{};                                        ///< without `.wait()` and the semicolon
  span queue{};                                       ///< with the dot or the arrow after it
  span geometry{}, parameter{}, attributes{}, body{}; ///< all but the last may be empty
  std::string method{}, name{}, parameter_name{};
  std::vector<capture> captures{};
  std::vector<accessor> accessors{};
  bool waits = false;

  std::set<std::string> body_names{}; ///< what the body means by a plain name, but for its parameter, its init-captures
                                      ///< and its accessors
  std::set<std::string> host_names{}; ///< likewise for the parts that the host evaluates
  variable_use on_host{};
  steps runs{}; ///< its step for each chain of calls

  const accessor *accessor_for(const capture &captured) const;
  /// Whether the launch itself declares what it captures, so that the name can be changed.
  bool declares(const capture &captured) const { return captured.initialiser || accessor_for(captured) != nullptr; }
};

/// Fills in `found` from a statement that has launch steps, or says why it has no such form.
obstacle read_launch(knowledge &known, const clang::Stmt &statement, const clang::ASTContext &context, launch &found);

} // namespace sheath::rewrite::fuse
