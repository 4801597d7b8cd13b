// A command's result as text, JSON or SARIF.
#pragma once

#include "report/finding.hpp"

#include <llvm/Support/JSON.h>

namespace sheath::report {

enum class format { text, json, sarif };

/// All that a command has to say.
struct result {
  std::vector<finding> findings{};
  std::string summary{};        ///< follows the findings in the text format
  llvm::json::Object details{}; ///< stands beside `findings` in JSON, and in the run's `properties` in SARIF
};

llvm::StringRef name_of(severity level);

/// A JSON string. Bytes that are not UTF-8, as in a Latin-1 file name, become U+FFFD.
llvm::json::Value json_text(llvm::StringRef text);

llvm::json::Value to_json(const finding &found);

/// Prints findings as a compiler would, each place with its source line.
void render_text(llvm::ArrayRef<finding> findings, llvm::raw_ostream &out);
void render_json(const result &outcome, llvm::raw_ostream &out);

/// Prints to standard output, except that text for refusals and faults goes to standard error.
void print(const result &outcome, format style);

} // namespace sheath::report
