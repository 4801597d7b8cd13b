// `sheath migrate --dry-run`.
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/migrate.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace sheath::rewrite::migrate {
namespace {

/// The text names this many lines for each entry. JSON has them all.
constexpr std::size_t most_lines_shown = 4;

using uses = std::map<std::string, std::vector<report::location>>;

/// The C library's names are left out, since the tokens do not tell where they mean CUDA's.
uses mapped_names(const tree &program) {
  uses found;
  for (const auto &[path, each] : program.files) {
    const std::string shown = program.in_input({path}).file;
    unsigned line = 1, counted = 0;
    for (const token &word : token_list(each.text)) {
      const auto rows = mappings_of(word.text);
      if (word != "<<<" && (rows.empty() || rows.front().row->how == form::maths ||
                            rows.front().row->how == form::overloads || word == "printf"))
        continue;
      line += llvm::StringRef(each.text).slice(std::exchange(counted, word.begin), word.begin).count('\n');
      found[word == "<<<" ? "<<<...>>>" : word.text.str()].push_back({shown, line});
    }
  }
  return found;
}

/// By library, or else by the first clause of the message.
uses refused_names(llvm::ArrayRef<report::finding> findings) {
  uses found;
  for (const report::finding &each : findings) {
    const llvm::StringRef message = each.message;
    const llvm::StringRef library =
        each.rule == "migrate.library" ? library_of(message.ltrim('\'').split('\'').first) : "";
    if (each.level == report::severity::refused)
      found[(library.empty() ? message.split(';').first : library).str()].push_back(each.where);
  }
  return found;
}

std::string first_lines(llvm::ArrayRef<report::location> places) {
  std::vector<std::string> lines;
  for (const report::location &each : places)
    if (std::string line = llvm::formatv("{0}:{1}", each.file, each.line); !llvm::is_contained(lines, line)) {
      if (lines.size() == most_lines_shown)
        return llvm::join(lines, ", ") + ", ...";
      lines.push_back(std::move(line));
    }
  return llvm::join(lines, ", ");
}

void add_list(report::result &outcome, const std::string &key, llvm::StringRef title, const uses &listed) {
  llvm::json::Object counts, lines;
  outcome.summary += title.str() + (listed.empty() ? ": nothing\n" : ":\n");
  for (const auto &[name, places] : listed) {
    outcome.summary += llvm::formatv("{0,7}  {1}  ({2})\n", places.size(), name, first_lines(places));
    llvm::json::Array all;
    for (const report::location &each : places)
      all.push_back(llvm::json::Object{{"file", report::json_text(each.file)}, {"line", each.line}});
    counts[llvm::json::fixUTF8(name)] = places.size();
    lines[llvm::json::fixUTF8(name)] = std::move(all);
  }
  outcome.details[key] = std::move(counts);
  outcome.details[key + "_at"] = std::move(lines);
}

} // namespace

llvm::Expected<report::result> survey(std::vector<frontend::source> sources) {
  llvm::Expected<tree> program = read_tree(std::move(sources));
  if (!program)
    return program.takeError();
  const uses used = mapped_names(*program);
  auto findings = run_passes(*program, checked_passes());
  report::result outcome{findings ? std::move(*findings) : report::findings_of(findings.takeError())};
  add_list(outcome, "translated", "Can be translated", used);
  add_list(outcome, "refused", "Cannot be translated", refused_names(outcome.findings));
  return outcome;
}

} // namespace sheath::rewrite::migrate
