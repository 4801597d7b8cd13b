// SARIF 2.1.0.
#include "report/render.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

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

Object location_of(const location &where) {
  if (where.file.empty())
    return {};
  Object physical{{"artifactLocation", Object{{"uri", uri_of(where.file)}}}};
  if (where.line != 0)
    physical["region"] = Object{{"startLine", where.line}, {"startColumn", std::max(where.column, 1U)}};
  return Object{{"physicalLocation", std::move(physical)}};
}

llvm::StringRef level_of(severity level) {
  if (level == severity::note)
    return "note";
  return level == severity::undecided ? "warning" : "error";
}

Object result_of(const finding &found) {
  Object entry{{"ruleId", found.rule}, {"level", level_of(found.level)}, {"message", message_of(found.message)}};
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
  return entry;
}

} // namespace

void render_sarif(const result &outcome, llvm::raw_ostream &out) {
  Array results;
  std::set<std::string> rule_ids;
  bool ran = true;
  for (const finding &found : outcome.findings) {
    results.push_back(result_of(found));
    rule_ids.insert(found.rule);
    ran = ran && found.level < severity::refused;
  }
  Array rules;
  for (const std::string &id : rule_ids)
    rules.push_back(Object{{"id", id}});

  Object run{{"tool", Object{{"driver", Object{{"name", "sheath"}, {"rules", std::move(rules)}}}}},
             {"invocations", Array{Object{{"executionSuccessful", ran}, {"exitCode", exit_status(outcome.findings)}}}},
             {"results", std::move(results)},
             {"properties", Object(outcome.details)}};
  out << llvm::formatv("{0:2}\n", llvm::json::Value(Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}}));
}

} // namespace sheath::report
