#include "report/baseline.hpp"

#include "report/files.hpp"
#include "report/source_lines.hpp"
#include "report/stored_json.hpp"

namespace sheath::report {
namespace {

namespace json = llvm::json;

constexpr stored_format baseline_format{"baseline", 1};

/// What stays the same about a finding when lines move, or the project does.
struct identity {
  std::string file{}; ///< from the baseline's folder
  std::string code{}; ///< its line, without white space
  std::string rule{};
  severity level{};

  auto operator<=>(const identity &) const = default;
};

struct entry {
  identity what{};
  std::uint64_t count = 0;
};

bool fromJSON(const json::Value &value, entry &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("file", out.what.file) && in.map("code", out.what.code) && in.map("rule", out.what.rule) &&
         in.map("severity", out.what.level) && in.map("count", out.count);
}

class identifier {
public:
  explicit identifier(const std::string &baseline) : folder_(llvm::sys::path::parent_path(absolute(baseline))) {}

  identity of(const finding &found) {
    std::string code = lines_.at(found.where).str();
    llvm::erase_if(code, llvm::isSpace);
    return {as_stored(path_from(folder_, found.where.file)), as_stored(code), found.rule, found.level};
  }

private:
  static std::string as_stored(llvm::StringRef text) { return json_text(text).getAsString().value_or("").str(); }

  std::string folder_;
  source_lines lines_;
};

/// A result that is missing or out of date is no finding in the code.
bool can_be_known(const finding &found) {
  return (found.level == severity::violated || found.level == severity::undecided) &&
         !found.rule.starts_with("report.");
}

llvm::Expected<std::map<identity, std::uint64_t>> read(const std::string &path) {
  std::vector<entry> entries;
  if (llvm::Error error =
          read_stored(path, baseline_format, [&](json::ObjectMapper &in) { return in.map("findings", entries); }))
    return error;
  std::map<identity, std::uint64_t> counts;
  for (entry &each : entries) {
    llvm::erase_if(each.what.code, llvm::isSpace); // as in an entry that was written by hand
    counts[each.what] += each.count;
  }
  return counts;
}

} // namespace

llvm::Error write_baseline(const std::string &path, llvm::ArrayRef<finding> findings) {
  identifier identities(path);
  std::map<identity, std::uint64_t> counts;
  for (const finding &each : llvm::make_filter_range(findings, can_be_known))
    ++counts[identities.of(each)];
  json::Array entries;
  for (const auto &[what, count] : counts)
    entries.push_back(json::Object{{"file", what.file},
                                   {"code", what.code},
                                   {"rule", what.rule},
                                   {"severity", name_of(what.level)},
                                   {"count", count}});
  return write_stored(path, baseline_format, json::Object{{"findings", std::move(entries)}});
}

llvm::Error check_baseline(const std::string &path) { return read(path).takeError(); }

llvm::Error set_known_aside(const std::string &path, result &outcome) {
  llvm::Expected<std::map<identity, std::uint64_t>> left = read(path);
  if (!left)
    return left.takeError();
  identifier identities(path);
  json::Array known;
  std::vector<finding> others;
  for (finding &each : outcome.findings) {
    const auto listed = can_be_known(each) ? left->find(identities.of(each)) : left->end();
    if (listed == left->end() || listed->second == 0) {
      others.push_back(std::move(each));
      continue;
    }
    --listed->second;
    known.push_back(to_json(each));
  }
  outcome.findings = std::move(others);
  outcome.summary += llvm::formatv("Findings: {0} new, and {1} that {2} lists.\n",
                                   llvm::count_if(outcome.findings, can_be_known), known.size(), path);
  outcome.details["known"] = std::move(known);
  return llvm::Error::success();
}

} // namespace sheath::report
