#include "report/sarif.hpp"

#include "report/digest.hpp"
#include "report/version.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace sheath::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string uri_of(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c) ? std::string(1, c) : "%" + llvm::toHex({&c, 1});
  return uri;
}

Object message_of(llvm::StringRef text) { return Object{{"text", json_text(text)}}; }

llvm::StringRef level_of(severity level) {
  if (level == severity::note)
    return "note";
  return level == severity::undecided ? "warning" : "error";
}

class result_writer {
public:
  explicit result_writer(source_lines &lines) : lines_(lines) {}

  Object result_of(const finding &found) {
    Object entry{{"ruleId", found.rule},
                 {"level", level_of(found.level)},
                 {"message", message_of(found.message)},
                 {"partialFingerprints", Object{{"sheathLine/v1", fingerprint_of(found)}}}};
    if (!found.where.file.empty())
      entry["locations"] = Array{location_of(found.where)};
    Array related;
    for (const related_place &place : found.related) {
      Object other = location_of(place.where);
      other["id"] = related.size();
      other["message"] = message_of(place.message);
      related.push_back(std::move(other));
    }
    if (!related.empty())
      entry["relatedLocations"] = std::move(related);
    if (!found.deviation.empty())
      entry["suppressions"] =
          Array{Object{{"kind", "external"}, {"status", "accepted"}, {"justification", json_text(found.deviation)}}};
    return entry;
  }

private:
  Object location_of(const location &where) {
    if (where.file.empty())
      return {};
    Object physical{{"artifactLocation", Object{{"uri", uri_of(where.file)}}}};
    const unsigned bytes = std::max(where.column, 1U);
    const auto continues_character = [](char c) { return (c & 0xc0) == 0x80; };
    const auto column = bytes - llvm::count_if(lines_.at(where).take_front(bytes - 1), continues_character);
    if (where.line != 0)
      physical["region"] = Object{{"startLine", where.line}, {"startColumn", column}};
    return Object{{"physicalLocation", std::move(physical)}};
  }

  std::string fingerprint_of(const finding &found) {
    std::string key = found.rule + '/' + llvm::sys::path::filename(found.where.file).str() + '/';
    llvm::copy_if(lines_.at(found.where), std::back_inserter(key), [](char c) { return !llvm::isSpace(c); });
    return digest(key).substr(0, 32) + ':' + std::to_string(++seen_[key]);
  }

  source_lines &lines_;
  std::map<std::string, unsigned> seen_;
};

Array rules_of(const result &outcome) {
  std::map<llvm::StringRef, Object> rules;
  for (const finding &found : outcome.findings)
    rules.try_emplace(found.rule);
  if (const Array *catalogue = outcome.details.getArray("rules"))
    for (const llvm::json::Value &each : *catalogue) {
      const Object &row = *each.getAsObject();
      rules[*row.getString("id")] = Object{{"shortDescription", message_of(*row.getString("title"))}};
    }
  Array described;
  for (auto &[id, rule] : rules) {
    rule["id"] = id;
    described.push_back(std::move(rule));
  }
  return described;
}

} // namespace

void render_sarif(const result &outcome, source_lines lines, llvm::raw_ostream &out) {
  result_writer writer(lines);
  Array results;
  for (const finding &found : outcome.findings)
    results.push_back(writer.result_of(found));
  const bool ran = llvm::all_of(outcome.findings, [](const finding &found) { return found.level < severity::refused; });

  Object run{
      {"tool", Object{{"driver", Object{{"name", "sheath"}, {"version", version()}, {"rules", rules_of(outcome)}}}}},
      {"invocations", Array{Object{{"executionSuccessful", ran}, {"exitCode", exit_status(outcome.findings)}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(results)},
      {"properties", Object(outcome.details)}};
  out << llvm::formatv("{0:2}\n", llvm::json::Value(Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}}));
}

} // namespace sheath::report
