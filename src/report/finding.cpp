#include "report/finding.hpp"

#include <algorithm>

namespace sheath::report {
namespace {

struct findings_error : llvm::ErrorInfo<findings_error> {
  static inline char ID;
  std::vector<finding> findings;

  explicit findings_error(std::vector<finding> found) : findings(std::move(found)) {}

  void log(llvm::raw_ostream &out) const override {
    for (const finding &found : findings)
      out << found.message << '\n';
  }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

} // namespace

int exit_status(llvm::ArrayRef<finding> findings) {
  severity worst = severity::note;
  for (const finding &found : findings)
    worst = std::max(worst, found.level);
  switch (worst) {
  case severity::note:
    return 0;
  case severity::violated:
    return 1;
  case severity::refused:
    return 2;
  case severity::undecided:
    return 3;
  case severity::internal:
    break;
  }
  return 4;
}

llvm::Error failure(std::vector<finding> findings) { return llvm::make_error<findings_error>(std::move(findings)); }

llvm::Error refusal(std::string rule, const llvm::Twine &message, location where) {
  return failure({{.rule = std::move(rule), .message = message.str(), .where = std::move(where)}});
}

std::vector<finding> findings_of(llvm::Error error) {
  std::vector<finding> all;
  llvm::handleAllErrors(
      std::move(error), [&](const findings_error &held) { llvm::append_range(all, held.findings); },
      [&](const llvm::ErrorInfoBase &other) {
        all.push_back({.rule = "internal", .level = severity::internal, .message = other.message()});
      });
  return all;
}

} // namespace sheath::report
