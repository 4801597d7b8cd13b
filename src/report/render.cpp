#include "report/render.hpp"

#include "report/sarif.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>

namespace sheath::report {
namespace {

llvm::SourceMgr::DiagKind kind_of(severity level) {
  if (level == severity::note)
    return llvm::SourceMgr::DK_Note;
  return level == severity::undecided ? llvm::SourceMgr::DK_Warning : llvm::SourceMgr::DK_Error;
}

void print_at(const location &where, llvm::StringRef line, llvm::SourceMgr::DiagKind kind, const std::string &message,
              llvm::raw_ostream &out) {
  const int column = line.empty() || where.column > line.size() + 1 ? -1 : std::max<int>(where.column, 1) - 1;
  llvm::SMDiagnostic(llvm::SourceMgr(), {}, where.file, where.line == 0 ? -1 : static_cast<int>(where.line), column,
                     kind, message, line, {})
      .print(nullptr, out, out.has_colors());
}

bool differs_only_in_rule(const finding &one, const finding &other) {
  const auto is_same = [](const auto &a, const auto &b) { return a.where == b.where && a.message == b.message; };
  return &one == &other || (one.rule != other.rule && one.level == other.level && is_same(one, other) &&
                            std::ranges::equal(one.related, other.related, is_same));
}

llvm::json::Object to_json(const location &where, llvm::StringRef message) {
  return llvm::json::Object{
      {"message", json_text(message)}, {"file", json_text(where.file)}, {"line", where.line}, {"column", where.column}};
}

} // namespace

llvm::StringRef name_of(severity level) {
  constexpr llvm::StringRef names[] = {"note", "undecided", "violated", "refused", "internal"};
  return names[static_cast<int>(level)];
}

llvm::json::Value json_text(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::json::Value to_json(const finding &found) {
  llvm::json::Array related;
  for (const related_place &place : found.related)
    related.push_back(to_json(place.where, place.message));
  llvm::json::Object object = to_json(found.where, found.message);
  object["rule"] = found.rule;
  object["severity"] = name_of(found.level);
  object["related"] = std::move(related);
  if (!found.deviation.empty())
    object["deviation"] = json_text(found.deviation);
  return object;
}

void render_text(llvm::ArrayRef<finding> findings, llvm::raw_ostream &out) {
  source_lines lines;
  while (!findings.empty()) {
    const finding &found = findings.front();
    std::string message = found.message;
    for (; !findings.empty() && differs_only_in_rule(findings.front(), found); findings = findings.drop_front())
      message += " [" + findings.front().rule + "]";
    print_at(found.where, lines.at(found.where), kind_of(found.level), message, out);
    for (const related_place &place : found.related)
      print_at(place.where, lines.at(place.where), llvm::SourceMgr::DK_Note, place.message, out);
  }
}

void render_json(const result &outcome, llvm::raw_ostream &out) {
  llvm::json::Array findings;
  for (const finding &found : outcome.findings)
    findings.push_back(to_json(found));
  llvm::json::Object document = outcome.details;
  document["findings"] = std::move(findings);
  document["status"] = exit_status(outcome.findings);
  out << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(document)));
}

void print(const result &outcome, format style) {
  if (style == format::json) {
    render_json(outcome, llvm::outs());
  } else if (style == format::sarif) {
    render_sarif(outcome, {}, llvm::outs());
  } else {
    std::vector<finding> findings = outcome.findings;
    const auto errors = std::ranges::stable_partition(findings, [](auto &f) { return f.level < severity::refused; });
    render_text(llvm::ArrayRef(findings).drop_back(errors.size()), llvm::outs());
    llvm::outs() << outcome.summary;
    llvm::outs().flush();
    render_text(llvm::ArrayRef(findings).take_back(errors.size()), llvm::errs());
  }
  llvm::outs().flush();
}

} // namespace sheath::report
