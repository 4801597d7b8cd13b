// A command line, read by a table of options that also gives the help.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace app {

struct option {
  const char *name;  ///< such as "--groups". "--output" is "-o" too
  const char *value; ///< what the help calls its value; null for a switch
  const char *help;
};

struct command {
  const char *name;
  const char *introduction; ///< the help, up to the options
  std::span<const option> options;
  const char *conclusion = "";
};

/// Every function fails, with the cause, on what it cannot take. With `--help` the constructor ends the program.
class arguments {
public:
  arguments(const command &syntax, std::span<char *const> words);

  bool has(const char *name) const;

  /// The last value of an option; empty if it is not given.
  std::string text(const char *name) const;

  std::uint32_t whole(const char *name, std::uint32_t usual, std::uint32_t least, std::uint32_t most) const;
  double real(const char *name, double usual, double least, double most) const;

  /// From "N" or "WIDTHxHEIGHT".
  std::pair<std::uint32_t, std::uint32_t> size(const char *name, std::uint32_t usual, std::uint32_t most) const;

  /// The words that are not options. They must be one for each name. `--output` stands for a last one.
  std::vector<std::string> files(std::initializer_list<const char *> names) const;

  [[noreturn]] void refuse(const std::string &cause) const;

private:
  const option &option_named(const std::string &name) const;
  std::uint32_t whole_from(const std::string &digits, const char *name, std::uint32_t least, std::uint32_t most) const;

  const command &syntax_;
  std::vector<std::pair<std::string, std::string>> given_;
  std::vector<std::string> files_;
};

} // namespace app
