// The verdicts as a table and as JSON.
#include "verify/command.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

llvm::StringRef contract_of(const kernel_result &kernel) {
  return kernel.contract ? name_of(*kernel.contract) : "none";
}

llvm::json::Value to_json(const kernel_result &kernel) {
  llvm::json::Array assumes;
  for (const std::string &each : kernel.assumes)
    assumes.push_back(report::json_text(each));
  llvm::json::Array findings;
  for (const report::finding &each : kernel.findings)
    findings.push_back(report::to_json(each));
  llvm::json::Object entry{{"name", report::json_text(kernel.name)},
                           {"file", report::json_text(kernel.where.file)},
                           {"line", kernel.where.line},
                           {"column", kernel.where.column},
                           {"race", name_of(kernel.race)},
                           {"divergence", name_of(kernel.divergence)},
                           {"bounds", name_of(kernel.bounds)},
                           {"contract", contract_of(kernel)},
                           {"assumes", std::move(assumes)},
                           {"findings", std::move(findings)}};
  if (!kernel.explanation.empty())
    entry["explanation"] = report::json_text(kernel.explanation);
  return entry;
}

void print(const kernel_result &kernel, llvm::raw_ostream &out) {
  out << kernel.name << " (" << kernel.where.file << ':' << kernel.where.line << "): race " << name_of(kernel.race)
      << ", divergence " << name_of(kernel.divergence) << ", bounds " << name_of(kernel.bounds);
  if (kernel.contract)
    out << ", contract " << contract_of(kernel);
  out << '\n';
  for (const std::string &each : kernel.assumes)
    out << "  assumes " << each << '\n';
  if (!kernel.explanation.empty())
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(kernel.explanation).rtrim(), '\n'))
      out << "  " << line << '\n';
}

} // namespace

verdict worst_of(const kernel_result &kernel) {
  return std::max({kernel.race, kernel.divergence, kernel.bounds, kernel.contract.value_or(verdict::proved)});
}

report::result to_report(const results &found) {
  report::result outcome{found.findings};
  llvm::raw_string_ostream text(outcome.summary);
  llvm::json::Array entries;
  std::map<verdict, unsigned> counts;
  for (const kernel_result &kernel : found.kernels) {
    llvm::append_range(outcome.findings, kernel.findings);
    entries.push_back(to_json(kernel));
    print(kernel, text);
    ++counts[worst_of(kernel)];
  }
  text << found.kernels.size() << (found.kernels.size() == 1 ? " kernel: " : " kernels: ") << counts[verdict::proved]
       << " proved, " << counts[verdict::violated] << " violated, " << counts[verdict::unknown] << " unknown\n";
  outcome.details["kernels"] = std::move(entries);
  return outcome;
}

} // namespace sheath::verify
