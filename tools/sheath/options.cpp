#include "options.hpp"

#include "configuration.hpp"

#include "report/standard_error.hpp"

namespace cl = llvm::cl;

namespace sheath::tool {
namespace {

/// The position on the command line of a value from sheath.yaml.
constexpr unsigned no_argument = 0;

/// Empty if `work` succeeds. LLVM prints its complaints about options itself, so standard error is caught meanwhile.
std::optional<std::string> complaint_of(llvm::function_ref<bool()> work) {
  bool succeeded = false;
  const std::string complaint = report::standard_error_of([&] { succeeded = work(); });
  if (succeeded)
    return std::nullopt;
  llvm::StringRef first = llvm::StringRef(complaint).split('\n').first.split("  Try:").first;
  first.consume_front("sheath: ");
  return first.rtrim(".!").str();
}

llvm::Error misuse(const command &chosen, const llvm::Twine &complaint, report::location where = {}) {
  return report::refusal("usage", complaint + "; see `sheath " + chosen.options.getName() + " --help`",
                         std::move(where));
}

llvm::Error apply(command &chosen, std::vector<std::string> &flags) {
  llvm::Expected<configuration> found = configuration_for(chosen);
  if (!found)
    return found.takeError();
  flags = std::move(found->flags);
  for (const setting &each : found->settings)
    for (const std::string &value : each.values)
      if (const auto complaint =
              complaint_of([&] { return !each.option->addOccurrence(no_argument, each.option->ArgStr, value); }))
        return misuse(chosen, *complaint, each.where);
  return llvm::Error::success();
}

} // namespace

llvm::Error read_options(command &chosen, llvm::ArrayRef<const char *> arguments, std::vector<std::string> &flags) {
  std::map<llvm::StringRef, cl::Option *> required; // sheath.yaml may give them
  for (const auto &[name, option] : chosen.options.OptionsMap)
    if (option->getNumOccurrencesFlag() == cl::Required)
      (required[name] = option)->setNumOccurrencesFlag(cl::Optional);

  const std::string example = "\nExample: " + chosen.example.str() + "\n";
  const cl::extrahelp ending(example);
  if (const auto complaint = complaint_of([&] {
        return cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "", &llvm::errs());
      }))
    return misuse(chosen, *complaint);
  if (llvm::Error error = apply(chosen, flags))
    return error;
  for (const auto &[name, option] : required)
    if (option->getNumOccurrences() == 0)
      return misuse(chosen, (name.size() == 1 ? "-" : "--") + name + " must be given");
  return llvm::Error::success();
}

bool is_from_configuration(const cl::Option &option) {
  return option.getNumOccurrences() != 0 && option.getPosition() == no_argument;
}

} // namespace sheath::tool
