// Clang's places and errors as findings.
#pragma once

#include "report/finding.hpp"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>

namespace sheath::frontend {

/// Where `place` is in a file. For a place inside a macro, that is where the macro or its argument was written.
report::location location_of(clang::SourceLocation place, const clang::SourceManager &sources);

/// Keeps each error with its notes, and drops warnings.
class error_collector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) override;

  /// The errors so far, or success if there was none.
  llvm::Error take_errors();

private:
  std::vector<report::finding> errors_;
  bool in_error_ = false;
};

} // namespace sheath::frontend
