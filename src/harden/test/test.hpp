// The back-to-back test: the original and the hardened program run on the same input, and their outputs are compared.
#pragma once

#include "rewrite/tree.hpp"

#include <llvm/Support/JSON.h>

namespace sheath::harden {

/// As the user wrote them.
struct test_options {
  std::vector<std::string> command_lines{};
  std::vector<std::string> inputs{};
  std::vector<std::string> ignored{};
  std::vector<std::string> arrays{};
  double relative_tolerance = 0;
  double absolute_tolerance = 0;
  unsigned seconds = 600; ///< for each run
};

/// In rising order of badness. An output `varies` if it differs only where two runs of the original do too.
enum class agreement { identical, within_tolerance, varies, differs };

llvm::StringRef name_of(agreement outcome);

struct tested_output {
  std::string name{};
  agreement is = agreement::identical;
  std::string detail{}; ///< how much was compared, or where it differs
};

struct test_run {
  std::string command_line{};
  std::map<std::string, std::string> input_digests{};
  std::vector<tested_output> outputs{}; ///< the first is how the programs ended

  [[nodiscard]] agreement worst() const { return std::ranges::max(outputs, {}, &tested_output::is).is; }
};

struct test_record {
  test_options asked{};
  std::string original{}; ///< how it was built
  std::string device{};
  std::vector<test_run> runs{};
  std::vector<report::finding> findings{};
};

/// Refuses what would stop the test, before any work is spent.
llvm::Error check_test_options(const test_options &asked, const rewrite::tree &original);

/// Without a command line, the record is empty.
llvm::Expected<test_record> test_back_to_back(const test_options &asked, const rewrite::tree &original,
                                              const rewrite::tree &hardened);

llvm::json::Value to_json(const test_record &record);

/// A line for each run.
std::string summary_of(const test_record &record);

} // namespace sheath::harden
