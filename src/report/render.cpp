#include "report/render.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

namespace sheath::report {
namespace {

llvm::StringRef name_of(severity level) {
  constexpr llvm::StringRef names[] = {"note", "undecided", "violated", "refused", "internal"};
  return names[static_cast<int>(level)];
}

llvm::SourceMgr::DiagKind kind_of(severity level) {
  if (level == severity::note)
    return llvm::SourceMgr::DK_Note;
  return level == severity::undecided ? llvm::SourceMgr::DK_Warning : llvm::SourceMgr::DK_Error;
}

/// Prints messages with the source lines that they are about, reading each file once.
class line_printer {
public:
  explicit line_printer(llvm::raw_ostream &out) : out_(out) {}

  void print(const location &where, llvm::SourceMgr::DiagKind kind, const std::string &message) {
    const llvm::StringRef line = line_at(where);
    const int column = line.empty() || where.column > line.size() + 1 ? -1 : std::max<int>(where.column, 1) - 1;
    llvm::SMDiagnostic(sources_, {}, where.file, where.line == 0 ? -1 : static_cast<int>(where.line), column, kind,
                       message, line, {})
        .print(nullptr, out_, out_.has_colors());
  }

private:
  llvm::StringRef line_at(const location &where) {
    if (where.line == 0)
      return {};
    auto [entry, is_new] = buffers_.try_emplace(where.file, 0);
    if (is_new)
      if (auto text = llvm::MemoryBuffer::getFile(where.file))
        entry->second = sources_.AddNewSourceBuffer(std::move(*text), {});
    if (entry->second == 0)
      return {};
    const char *start = sources_.FindLocForLineAndColumn(entry->second, where.line, 1).getPointer();
    if (start == nullptr)
      return {};
    const llvm::StringRef rest(start, sources_.getMemoryBuffer(entry->second)->getBufferEnd() - start);
    return rest.take_until([](char c) { return c == '\n' || c == '\r'; });
  }

  llvm::raw_ostream &out_;
  llvm::SourceMgr sources_;
  llvm::StringMap<unsigned> buffers_;
};

llvm::json::Object to_json(const location &where, llvm::StringRef message) {
  return llvm::json::Object{
      {"message", json_text(message)}, {"file", json_text(where.file)}, {"line", where.line}, {"column", where.column}};
}

} // namespace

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
  return object;
}

void render_text(llvm::ArrayRef<finding> findings, llvm::raw_ostream &out) {
  line_printer printer(out);
  for (const finding &found : findings) {
    printer.print(found.where, kind_of(found.level), found.message + " [" + found.rule + "]");
    for (const related_place &place : found.related)
      printer.print(place.where, llvm::SourceMgr::DK_Note, place.message);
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
    render_sarif(outcome, llvm::outs());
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
