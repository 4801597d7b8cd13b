#include "rules/catalogue.hpp"

#include "report/spelling.hpp"

namespace sheath::rules {
namespace {

constexpr std::pair<llvm::StringRef, llvm::StringRef> pages[] = {
#include "rule_pages.inc"
};

llvm::StringRef page_of(llvm::StringRef id) {
  const auto *page = llvm::find_if(pages, [&](const auto &each) { return each.first == id; });
  return page == std::end(pages) ? "" : page->second;
}

} // namespace

llvm::ArrayRef<rule> catalogue() {
#define SHEATH_LIST_RULE(id, function, languages) {id, check_##function, scope::languages},
  static constexpr rule all[] = {SHEATH_RULES(SHEATH_LIST_RULE)};
#undef SHEATH_LIST_RULE
  return all;
}

rule_result describe(const rule &each) {
  constexpr llvm::StringRef groups[] = {"Memory", "Concurrency", "Control", "Errors", "Numbers", "Subset"};
  const llvm::StringRef page = page_of(each.id);
  return {each.id,
          *llvm::find_if(groups, [&](llvm::StringRef group) { return each.id.starts_with_insensitive(group); }),
          page.split('\n').first.split(": ").second, page.split("ISO 26262-6:2018, ").second.split(" (").first};
}

llvm::Expected<const rule *> rule_named(llvm::StringRef id, const report::location &where) {
  std::vector<llvm::StringRef> ids;
  for (const rule &each : catalogue()) {
    if (each.id == id)
      return &each;
    ids.push_back(each.id);
  }
  return report::refusal("check.unknown-rule",
                         "there is no rule '" + id + "'; did you mean '" + report::nearest(id.take_front(200), ids) +
                             "'? `sheath check --rules` lists them",
                         where);
}

std::vector<rule_result> list_rules() {
  std::vector<rule_result> all;
  llvm::transform(catalogue(), std::back_inserter(all), describe);
  return all;
}

llvm::Expected<llvm::StringRef> explain(llvm::StringRef id) {
  if (llvm::Error error = rule_named(id).takeError())
    return error;
  return page_of(id);
}

} // namespace sheath::rules
