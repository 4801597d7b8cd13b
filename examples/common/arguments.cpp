#include "arguments.hpp"

#include "messages.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace app {
namespace {

[[noreturn]] void print_help(const command &syntax) {
  std::printf("%s\nOptions:\n", syntax.introduction);
  for (const option &each : syntax.options) {
    std::string form = each.name;
    if (form == "--output")
      form.insert(0, "-o, ");
    if (each.value != nullptr)
      form += std::string(" ") + each.value;
    std::printf("  %-24s %s\n", form.c_str(), each.help);
  }
  std::printf("  %-24s %s\n%s", "-h, --help", "Print this text", syntax.conclusion);
  std::exit(0);
}

template <class Number>
bool read_number(const std::string &text, Number &number) {
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc() && read.ptr == text.data() + text.size();
}

} // namespace

arguments::arguments(const command &syntax, std::span<char *const> words) : syntax_(syntax) {
  bool has_options = true;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string word = words[at];
    if (!has_options || word.size() < 2 || word[0] != '-') {
      files_.push_back(word);
    } else if (word == "--") {
      has_options = false;
    } else if (word == "-h" || word == "--help") {
      print_help(syntax);
    } else {
      const std::size_t equals = word.find('=');
      const option &known = option_named(word == "-o" ? "--output" : word.substr(0, equals));
      std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
      if (known.value != nullptr && equals == std::string::npos && at + 1 < words.size())
        value = words[++at];
      if (value.empty() != (known.value == nullptr))
        refuse(known.name + std::string(value.empty() ? " needs a value" : " takes no value"));
      given_.emplace_back(known.name, value);
    }
  }
}

const option &arguments::option_named(const std::string &name) const {
  for (const option &each : syntax_.options)
    if (name == each.name)
      return each;
  refuse("unknown option " + name);
}

bool arguments::has(const char *name) const {
  for (const auto &each : given_)
    if (each.first == name)
      return true;
  return false;
}

std::string arguments::text(const char *name) const {
  std::string last;
  for (const auto &each : given_)
    if (each.first == name)
      last = each.second;
  return last;
}

std::uint32_t arguments::whole_from(const std::string &digits, const char *name, std::uint32_t least,
                                    std::uint32_t most) const {
  std::uint32_t number = 0;
  if (!read_number(digits, number) || number < least || number > most)
    refuse(name + (" takes a whole number from " + std::to_string(least)) + " to " + std::to_string(most) + ", not '" +
           digits + "'");
  return number;
}

std::uint32_t arguments::whole(const char *name, std::uint32_t usual, std::uint32_t least, std::uint32_t most) const {
  return has(name) ? whole_from(text(name), name, least, most) : usual;
}

double arguments::real(const char *name, double usual, double least, double most) const {
  double number = usual;
  if (has(name) && !(read_number(text(name), number) && number >= least && number <= most)) {
    char range[64];
    std::snprintf(range, sizeof range, " takes a number from %g to %g, not '", least, most);
    refuse(name + (range + text(name)) + "'");
  }
  return number;
}

std::pair<std::uint32_t, std::uint32_t> arguments::size(const char *name, std::uint32_t usual,
                                                        std::uint32_t most) const {
  if (!has(name))
    return {usual, usual};
  const std::string both = text(name);
  const std::size_t cross = both.find('x');
  const std::uint32_t width = whole_from(both.substr(0, cross), name, 1, most);
  return {width, cross == std::string::npos ? width : whole_from(both.substr(cross + 1), name, 1, most)};
}

std::vector<std::string> arguments::files(std::initializer_list<const char *> names) const {
  std::vector<std::string> all = files_;
  const bool has_output = has("--output");
  const std::size_t wanted = names.size() - (has_output ? 1 : 0);
  if (all.size() > wanted)
    refuse("unexpected argument '" + all[wanted] + "'");
  if (all.size() < wanted)
    refuse(names.begin()[all.size()] + std::string(" is missing"));
  if (has_output)
    all.push_back(text("--output"));
  for (const std::string &each : all)
    if (each.empty())
      refuse("a file's name is empty");
  return all;
}

void arguments::refuse(const std::string &cause) const { fail(cause + "; see " + syntax_.name + " --help"); }

} // namespace app
