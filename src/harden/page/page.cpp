#include "harden/page/page.hpp"

#include "harden/page/parts.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::harden {
namespace {

using namespace page;

struct section {
  llvm::StringRef id;
  llvm::StringRef title;
  markup content;
};

constexpr llvm::StringLiteral head =
    R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

std::string subject_of(const rewrite::tree &input) {
  constexpr std::size_t most_named = 3;
  std::set<std::string> names;
  for (const frontend::source &each : input.sources)
    names.insert(input.relative(each.path));
  return names.size() <= most_named ? llvm::join(names, ", ")
                                    : *names.begin() + " and " + counted(names.size() - 1, "other file");
}

} // namespace

std::string page_of(const evidence &shown) {
  const places at(shown);
  const section sections[] = {
      {"findings", "Findings", findings(shown, at) + deviations(shown, at)},
      {"rules", "Rules", rule_table(shown)},
      {"kernels", "Kernels", kernels(shown, at)},
      {"memory", "Memory budget", memory(shown, at)},
      {"steps", "Data flow", drawing(shown.steps, at)},
      {"test", "Back-to-back test", test_results(shown.test)},
      {"changes", "Changes", changes(shown, at)},
      {"source", "CUDA beside SYCL", listing(shown, at)},
      {"provenance", "Tools and inputs", provenance(shown)},
  };
  markup contents, body;
  for (const section &each : sections) {
    contents += element("a", {{"href", "#" + each.id.str()}}, each.title);
    body += element("section", {{"id", each.id}}, element("h2", each.title) + each.content) + "\n";
  }

  const std::string title = "Evidence for " + subject_of(shown.input);
  const markup footer =
      element("footer", "Sheath produces evidence for a safety case, and is not certified. Its safety "
                        "manual says what these results guarantee, and what they take on trust.");
  const markup whole =
      element("head", markup::verbatim(head) + element("title", title) + element("style", style_sheet())) +
      element("body", element("header", element("h1", title) + verdict(shown)) + element("nav", contents) + "\n" +
                          element("main", body) + footer);
  return "<!DOCTYPE html>\n" + element("html", {{"lang", "en"}}, whole).str() + "\n";
}

} // namespace sheath::harden
