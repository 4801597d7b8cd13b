// sheath check
#include "policy_options.hpp"
#include "project_options.hpp"

#include "rules/check.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags);

command check("check", "Apply the rule catalogue to SYCL, CUDA or OpenCL C",
              "sheath check hardened/*.cpp --deviations deviations.yaml", run);
source_options sources(check);
cache_option keeping(check);
baseline_options baseline(check);
policy_options accepted(check);
cl::opt<std::string> explained("explain", cl::sub(check.options), cl::value_desc("ID"),
                               cl::desc("Print a rule's page, with a wrong and a right example"));
cl::opt<bool> lists_rules("rules", cl::sub(check.options), cl::desc("List the rules"));

llvm::Expected<report::result> explain() {
  llvm::Expected<llvm::StringRef> page = rules::explain(explained);
  if (!page)
    return page.takeError();
  return report::result{.summary = page->str(), .details = llvm::json::Object{{"page", *page}}};
}

llvm::Expected<report::result> examine(llvm::ArrayRef<std::string> compiler_flags) {
  llvm::Expected<rules::policy> policy = accepted.read();
  if (!policy)
    return policy.takeError();
  auto inputs = sources.read(compiler_flags);
  if (!inputs)
    return inputs.takeError();
  llvm::Expected<rules::results> found = rules::check_sources(*inputs, {}, std::move(*policy));
  if (!found)
    return found.takeError();
  return rules::to_report(*found);
}

llvm::Expected<report::result> run(llvm::ArrayRef<std::string> compiler_flags) {
  if (explained.getNumOccurrences() != 0)
    return explain();
  if (lists_rules)
    return rules::to_report(rules::list_rules());
  keeping.apply();
  return baseline.around([&] { return examine(compiler_flags); });
}

} // namespace
} // namespace sheath::tool
