// `sheath migrate --dry-run`.
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/migrate.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace sheath::rewrite::migrate {
namespace {

using counts = std::map<std::string, unsigned>;

counts mapped_names(const tree &program) {
  counts found;
  for (const auto &[path, each] : program.files)
    for (const token &word : token_list(each.text))
      if (word == "<<<" || !mappings_of(word.text).empty())
        ++found[word == "<<<" ? "<<<...>>>" : word.text.str()];
  return found;
}

void add_list(report::result &outcome, llvm::StringRef key, llvm::StringRef title, const counts &listed) {
  llvm::json::Object object;
  outcome.summary += title.str() + (listed.empty() ? ": nothing\n" : ":\n");
  for (const auto &[name, count] : listed) {
    outcome.summary += llvm::formatv("{0,7}  {1}\n", count, name);
    object[llvm::json::fixUTF8(name)] = count;
  }
  outcome.details[key.str()] = std::move(object);
}

} // namespace

llvm::Expected<report::result> survey(std::vector<frontend::source> sources) {
  llvm::Expected<tree> program = read_tree(std::move(sources));
  if (!program)
    return program.takeError();
  const counts used = mapped_names(*program);
  auto findings = run_passes(*program, checked_passes());
  report::result outcome{findings ? std::move(*findings) : report::findings_of(findings.takeError())};

  counts refused;
  for (const report::finding &each : outcome.findings) {
    const llvm::StringRef message = each.message;
    const llvm::StringRef library =
        each.rule == "migrate.library" ? library_of(message.ltrim('\'').split('\'').first) : "";
    if (each.level == report::severity::refused)
      ++refused[(library.empty() ? message.split(';').first : library).str()];
  }
  add_list(outcome, "translated", "Can be translated", used);
  add_list(outcome, "refused", "Cannot be translated", refused);
  return outcome;
}

} // namespace sheath::rewrite::migrate
