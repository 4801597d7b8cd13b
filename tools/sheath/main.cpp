// sheath: options in, library call, status out.
#include "command.hpp"

#include "report/crash.hpp"
#include "report/version.hpp"
#include "verify/solver/version.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Format.h>

#include <cstdio>
#include <unistd.h>

namespace sheath::tool {
namespace {

using words = llvm::ArrayRef<const char *>;

/// The format has to be known before the options are parsed, because errors in them are reported in it.
report::format requested_format(words arguments) {
  llvm::StringRef name;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    llvm::StringRef word = llvm::StringRef(arguments[i]).ltrim('-');
    if (word.consume_front("format="))
      name = word;
    else if (word == "format" && i + 1 < arguments.size())
      name = arguments[i + 1];
  }
  return llvm::StringSwitch<report::format>(name)
      .Case("json", report::format::json)
      .Case("sarif", report::format::sarif)
      .Default(report::format::text);
}

std::string overview() {
  std::vector<const command *> commands = command::all();
  llvm::sort(commands, [](auto *a, auto *b) { return a->options.getName() < b->options.getName(); });
  std::string text = "Usage: sheath COMMAND [OPTIONS] [-- COMPILER FLAGS]\n\n";
  llvm::raw_string_ostream out(text);
  for (const command *each : commands)
    out << "  " << llvm::left_justify(each->options.getName(), 10) << each->options.getDescription() << '\n';
  out << "\n`sheath COMMAND --help` lists a command's options.\n";
  return text;
}

/// Parses a command's options. LLVM prints some of its complaints itself, so standard error is caught meanwhile.
llvm::Error parse_options(const command &chosen, words arguments) {
  const std::string example = "Example: " + chosen.example.str() + "\n";
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> caught(std::tmpfile(), std::fclose);
  const int standard_error = dup(STDERR_FILENO);
  if (caught != nullptr)
    dup2(fileno(caught.get()), STDERR_FILENO);
  const bool parsed =
      llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), example, &llvm::errs());
  dup2(standard_error, STDERR_FILENO);
  close(standard_error);
  if (parsed)
    return llvm::Error::success();

  std::string complaint(1024, '\0');
  complaint.resize(caught == nullptr ? 0 : std::max(0L, pread(fileno(caught.get()), complaint.data(), 1024, 0)));
  llvm::StringRef first = llvm::StringRef(complaint).split('\n').first.split("  Try:").first;
  first.consume_front("sheath: ");
  return report::refusal("usage", first.rtrim(".!") + "; see `sheath " + chosen.options.getName() + " --help`");
}

llvm::Expected<report::result> run(words arguments, llvm::ArrayRef<std::string> compiler_flags) {
  if (arguments.size() < 2)
    return report::refusal("usage", "no command given; `sheath --help` lists them");
  const llvm::StringRef name = arguments[1];
  if (name == "--help" || name == "-h" || name == "help")
    return report::result{.summary = overview()};
  if (name == "--version")
    return report::result{.summary = "sheath " + report::version() + " (LLVM " LLVM_VERSION_STRING ", Z3 " +
                                     verify::solver_version() + ")\n"};

  for (const command *each : command::all()) {
    if (each->options.getName() != name)
      continue;
    if (llvm::Error error = parse_options(*each, arguments))
      return error;
    return each->run(compiler_flags);
  }
  return report::refusal("usage", "unknown command '" + name + "'; `sheath --help` lists the commands");
}

} // namespace
} // namespace sheath::tool

int main(int argc, const char **argv) {
  using namespace sheath;
  const tool::words all(argv, argc);
  const tool::words arguments = all.take_until([](llvm::StringRef word) { return word == "--"; });
  const tool::words rest = all.drop_front(std::min(all.size(), arguments.size() + 1));

  const report::format style = tool::requested_format(arguments);
  report::report_crashes(argv[0], style);

  llvm::Expected<report::result> ran = tool::run(arguments, std::vector<std::string>(rest.begin(), rest.end()));
  const report::result outcome = ran ? std::move(*ran) : report::result{report::findings_of(ran.takeError())};
  report::print(outcome, style);
  return report::exit_status(outcome.findings);
}
