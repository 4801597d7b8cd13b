#include "rewrite/migrate/unparsed.hpp"

#include "rewrite/migrate/includes.hpp"
#include "rewrite/migrate/mappings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

/// A library's prefix, and then a name as the library would write it. `cublas_result` is more likely the user's.
bool is_libraries(const token_list &tokens, std::size_t index) {
  const llvm::StringRef word = tokens[index].text;
  if (library_of(word).empty() || tokens[index - 1] == "." || tokens[index - 1] == "->")
    return false;
  return tokens[index + 1] == "::" || tokens[index + 1] == "(" || word.ends_with("_t") ||
         (word.upper() == word && tokens[index - 1] != "define");
}

/// PTX ends each instruction with a semicolon, and gives most of them a type after a dot.
bool is_ptx(const token_list &tokens, std::size_t index) {
  if (!llvm::is_contained({"asm", "__asm", "__asm__"}, tokens[index].text))
    return false;
  const llvm::StringRef code = tokens[tokens[index + 1] == "(" ? index + 2 : index + 3].text;
  return code.starts_with("\"") && code.find_first_of(".;{") != llvm::StringRef::npos;
}

} // namespace

bool lacks_library(const report::finding &error) {
  return error.message.ends_with("file not found") && !library_of(llvm::StringRef(error.message).ltrim('\'')).empty();
}

std::vector<report::finding> evident_refusals(const tree &program, const std::string &path) {
  const token_list tokens(program.files.at(path).text);
  std::vector<report::finding> found;
  const auto add = [&](unsigned offset, llvm::StringRef rule, std::string message) {
    found.push_back({.rule = rule.str(), .message = std::move(message), .where = program.locate({path, offset})});
  };
  for (const include_line &line : tokens.includes())
    if (is_cuda_header(line, program) && !library_of(line.name).empty())
      add(line.begin, "migrate.library", advice_for(line.name));
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const llvm::StringRef word = tokens[i].text;
    if (!tokens[i].is_word)
      continue;
    if (is_libraries(tokens, i))
      add(tokens[i].begin, "migrate.library", advice_for(word));
    else if (is_ptx(tokens, i))
      add(tokens[i].begin, "migrate.unsupported", ptx_advice.str());
    else if (tokens[i + 1] == "(" && mappings_of(word).empty() && is_known_to_be_refused(word) && word.contains("cuda"))
      add(tokens[i].begin, "migrate.unsupported", advice_for(word));
  }
  return found;
}

} // namespace sheath::rewrite::migrate
