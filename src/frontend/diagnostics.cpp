#include "frontend/diagnostics.hpp"

namespace sheath::frontend {

report::location location_of(clang::SourceLocation place, const clang::SourceManager &sources) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(place), false);
  if (presumed.isInvalid())
    return {};
  return {presumed.getFilename(), presumed.getLine(), presumed.getColumn()};
}

void error_collector::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  if (level != clang::DiagnosticsEngine::Note)
    in_error_ = level >= clang::DiagnosticsEngine::Error;
  if (!in_error_)
    return;

  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  const report::location where = diagnostic.hasSourceManager()
                                     ? location_of(diagnostic.getLocation(), diagnostic.getSourceManager())
                                     : report::location{};
  if (level == clang::DiagnosticsEngine::Note)
    errors_.back().related.push_back({where, message.str().str()});
  else
    errors_.push_back({.rule = "input.parse", .message = message.str().str(), .where = where});
}

llvm::Error error_collector::take_errors() {
  in_error_ = false;
  return errors_.empty() ? llvm::Error::success() : report::failure(std::exchange(errors_, {}));
}

} // namespace sheath::frontend
