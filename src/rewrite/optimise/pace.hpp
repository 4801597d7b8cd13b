// Whether holding commands back would keep the device idle while the host works.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

/// Goes through statements in order, and knows whether commands have been given since the last wait.
class pace {
public:
  explicit pace(const survey &program);

  /// Whether `code` can come next in a recording. It cannot if the host would do long work with commands held back,
  /// or if it gives commands in a loop that is long or of unknown length.
  bool admits(const clang::Stmt &code, const clang::ASTContext &context);

  /// Starts again, with nothing held back.
  void restart() { is_holding_ = false; }

private:
  struct setting {
    const clang::ASTContext *context = nullptr;
    std::int64_t rounds = 1; ///< of the loops around, multiplied
    bool is_in_long_loop = false;
    unsigned depth = 0; ///< of calls
  };

  bool visit(const clang::Stmt *code, setting around);
  bool visit_call(const clang::CallExpr &call, setting around);

  llvm::DenseMap<const clang::Stmt *, const step *> steps_; ///< commands, waits and calls
  bool is_holding_ = false;
};

} // namespace sheath::rewrite::optimise
