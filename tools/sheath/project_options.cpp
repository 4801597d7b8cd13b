#include "project_options.hpp"

#include "cache/store.hpp"
#include "report/baseline.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {

cache_option::cache_option(command &owner)
    : is_off_("no-cache", cl::sub(owner.options), cl::desc("Prove everything anew, and keep no result")) {}

void cache_option::apply() const {
  if (!is_off_)
    cache::enable();
}

baseline_options::baseline_options(command &owner)
    : known_("baseline", cl::sub(owner.options), cl::value_desc("FILE"),
             cl::desc("Report only the findings that this file does not list")),
      written_("write-baseline", cl::sub(owner.options), cl::value_desc("FILE"),
               cl::desc("Make this file list today's findings")) {}

llvm::Expected<report::result>
baseline_options::around(llvm::function_ref<llvm::Expected<report::result>()> work) const {
  if (written_.empty() && !known_.empty())
    if (llvm::Error error = report::check_baseline(known_))
      return error;
  llvm::Expected<report::result> outcome = work();
  const std::string &path = written_.empty() ? known_ : written_;
  if (!outcome || path.empty())
    return outcome;
  if (!written_.empty()) {
    if (llvm::any_of(outcome->findings, [](const auto &each) { return each.level >= report::severity::refused; })) {
      outcome->summary += "No baseline is written, because some input was refused.\n";
      return outcome;
    }
    if (llvm::Error error = report::write_baseline(path, outcome->findings))
      return error;
  }
  if (llvm::Error error = report::set_known_aside(path, *outcome))
    return error;
  return outcome;
}

} // namespace sheath::tool
