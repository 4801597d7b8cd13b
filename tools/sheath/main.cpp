// sheath: options in, library call, status out.
#include "options.hpp"

#include "report/crash.hpp"
#include "verify/solver/version.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Format.h>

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
  std::vector<command *> commands = command::all();
  llvm::sort(commands, [](auto *a, auto *b) { return a->options.getName() < b->options.getName(); });
  std::string text = "Usage: sheath COMMAND [OPTIONS] [-- COMPILER FLAGS]\n\n";
  llvm::raw_string_ostream out(text);
  for (const command *each : commands)
    out << "  " << llvm::left_justify(each->options.getName(), 10) << each->options.getDescription() << '\n';
  out << "\n`sheath COMMAND --help` lists a command's options, with an example.\n"
         "Exit status: 0 all holds; 1 violated; 2 bad usage or input; 3 undecided; 4 a fault of Sheath's own.\n"
         "Example: sheath harden kernels.cu main.cpp -o hardened\n";
  return text;
}

std::string version_line() { return "sheath " + verify::versions() + "\n"; }

llvm::Expected<report::result> run(words arguments, llvm::ArrayRef<std::string> compiler_flags) {
  if (arguments.size() < 2)
    return report::refusal("usage", "no command given; `sheath --help` lists them");
  const llvm::StringRef name = arguments[1];
  if (name == "help" && arguments.size() == 3)
    return run({arguments[0], arguments[2], "--help"}, {});
  if (name == "--help" || name == "-h" || name == "help")
    return report::result{.summary = overview()};
  if (name == "--version")
    return report::result{.summary = version_line()};

  for (command *each : command::all()) {
    if (each->options.getName() != name)
      continue;
    llvm::cl::SetVersionPrinter([](llvm::raw_ostream &out) { out << version_line(); });
    std::vector<std::string> flags;
    if (llvm::Error error = read_options(*each, arguments, flags))
      return error;
    llvm::append_range(flags, compiler_flags);
    return each->run(flags);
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
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::errs() << "error: cannot write the result: " << error.message() << " [output.unwritable]\n";
    return report::exit_status(report::finding{.level = report::severity::refused});
  }
  return report::exit_status(outcome.findings);
}
