// The JSON files that one run writes and a later one reads. Each names its format and the version of that.
#pragma once

#include "report/finding.hpp"

#include <llvm/Support/JSON.h>

namespace sheath::report {

struct stored_format {
  llvm::StringLiteral name;
  int version;
};

/// As `llvm::json::parse`, with a limit on nesting.
llvm::Expected<llvm::json::Value> parse_json(llvm::StringRef text);

/// It replaces no file of another format.
llvm::Error write_stored(const std::string &path, stored_format format, llvm::json::Object members);

/// `take` maps the members, and says whether it could.
llvm::Error read_stored(const std::string &path, stored_format format,
                        llvm::function_ref<bool(llvm::json::ObjectMapper &)> take);

/// The inverses of `to_json`.
bool fromJSON(const llvm::json::Value &value, related_place &out, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, finding &out, llvm::json::Path path);

/// Reads `file`, `line` and `column` of an object.
bool read_place(llvm::json::ObjectMapper &in, location &where);

/// Reads the one of `choices` whose `name_of` the value is.
template <class Choice>
bool read_named(const llvm::json::Value &value, std::initializer_list<Choice> choices, Choice &out,
                llvm::json::Path path) {
  const auto found = llvm::find_if(choices, [&](Choice each) { return value.getAsString() == name_of(each); });
  if (found == choices.end())
    path.report("expected another word");
  else
    out = *found;
  return found != choices.end();
}

bool fromJSON(const llvm::json::Value &value, severity &out, llvm::json::Path path);

} // namespace sheath::report
