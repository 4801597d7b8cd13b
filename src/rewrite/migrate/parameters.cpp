// Passes the work-item, local memory and device variables down from each kernel to the functions that use them.
#include "rewrite/migrate/file_editor.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

constexpr llvm::StringLiteral reason = "SYCL passes the work-item, local memory and device variables as parameters";

void put_first(file_editor &file, std::size_t open, const std::vector<std::string> &fresh) {
  const token_list &tokens = file.tokens;
  if (fresh.empty() || file.is_dropped(open))
    return;
  const std::string list = llvm::join(fresh, ", ");
  const bool same_line = !llvm::StringRef(file.text).slice(tokens[open].end(), tokens[open + 1].begin).contains('\n');
  if (tokens.matches(open + 1, "void )"))
    file.replace({open + 1, open + 1}, {list}, reason);
  else
    file.replace({open, open},
                 {tokens[open].text.str() + list +
                  (tokens.closing(open) == open + 1 ? ""
                   : same_line                      ? ", "
                                                    : ",")},
                 reason);
}

void capture(file_editor &file, std::size_t close, const function &lambda) {
  const std::size_t open = file.tokens.opening(close).value_or(close);
  std::vector<std::string> names = file.program.arguments(lambda);
  llvm::append_range(names, lambda.local_references);
  if (names.empty() || file.tokens.matches(open, "[ & ]") || file.tokens.matches(open, "[ & ,"))
    return;
  file.replace({close, close}, {(close == open + 1 ? "&" : ", &") + llvm::join(names, ", &") + "]"}, reason);
}

/// A conversion operator takes no parameters, so its class holds them, and is made with braces.
void pass_as_fields(file_editor &file) {
  const plan &program = file.program;
  file.for_each(program.known.holders, [&](std::size_t brace, const std::string &key) {
    if (const std::vector<std::string> fields = program.parameters(program.needs(key)); !fields.empty())
      file.insert_after(brace, " " + llvm::join(fields, "; ") + ";", reason);
  });
  file.for_each(program.known.constructions, [&](std::size_t last, const std::string &key) {
    const std::string list = llvm::join(program.arguments(program.needs(key)), ", ");
    if (!list.empty() && file.tokens[last].is_word)
      file.insert_after(last, "{" + list + "}", reason);
    else if (!list.empty())
      file.replace({last - 1, last}, {"{" + list + "}"}, reason);
  });
}

/// The token after a word and the angle brackets that may follow it.
std::size_t after_angles(const token_list &tokens, std::size_t name) {
  std::size_t next = name + 1;
  for (long depth = 0; next < tokens.size() && (depth > 0 || tokens[next] == "<"); ++next) {
    if (tokens[next] == "(")
      next = tokens.closing(next).value_or(next);
    else if (tokens[next] == "<" || tokens[next].text.trim('>').empty())
      depth += tokens[next] == "<" ? 1 : -static_cast<long>(tokens[next].text.size());
  }
  return next;
}

/// An explicit instantiation leaves no declaration in the syntax tree, so it is found by its tokens.
void extend_instantiations(file_editor &file) {
  const token_list &tokens = file.tokens;
  const facts &known = file.program.known;
  llvm::StringMap<const std::string *> keys;
  for (const auto &[key, each] : known.functions)
    keys.try_emplace(each.name, &key);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "template" || tokens[i + 1] == "<" || llvm::is_contained({".", "->", "::"}, tokens[i - 1].text))
      continue;
    bool is_marked = false;
    const unsigned line = tokens[i].directive;
    for (++i; i < tokens.size() && tokens[i] != ";" && tokens[i].directive == line; ++i) {
      is_marked |= tokens[i] == "__global__" || tokens[i] == "__device__" || known.macro_names.contains(tokens[i].text);
      const std::string *key = keys.lookup(tokens[i].text);
      if (const std::size_t open = after_angles(tokens, i); key != nullptr && is_marked && tokens[open] == "(") {
        put_first(file, open, file.program.parameters(file.program.needs(*key)));
        break;
      }
    }
    --i;
  }
}

} // namespace

void add_parameters(file_editor &file) {
  const plan &program = file.program;
  extend_instantiations(file);
  file.for_each(program.known.declarations, [&](std::size_t open, const std::string &key) {
    const function &needs = program.needs(key);
    put_first(file, open, program.parameters(needs));
    if (!needs.crosses_files)
      return;
    std::size_t start = open;
    for (const token_list &tokens = file.tokens; start > 0 && tokens[start - 1].directive == tokens[open].directive &&
                                                 !llvm::StringRef(";{}:").contains(tokens[start - 1].text) &&
                                                 !tokens[start - 1].text.starts_with("\"");)
      start = tokens[start - 1] == ")" ? tokens.opening(start - 1).value_or(start - 1) : start - 1;
    while (file.tokens.matches(start, "template <"))
      start = after_angles(file.tokens, start);
    if (file.tokens[start] != "#" && start < open)
      file.insert_before(start, "SYCL_EXTERNAL ", "a device function that another file calls is SYCL_EXTERNAL");
  });
  file.for_each(program.known.calls, [&](std::size_t close, const call &made) {
    const function &needs = program.needs(made.callee);
    const std::vector<std::string> fresh =
        made.on_device || !made.is_resolved ? program.arguments(needs) : program.host_arguments(needs);
    if (const std::optional<std::size_t> open = file.tokens.opening(close))
      put_first(file, *open, fresh);
    else if (!fresh.empty())
      file.refuse_macro(close, "this call's parentheses lie in different macros; write it out");
  });
  pass_as_fields(file);
  file.for_each(program.known.lambdas,
                [&](std::size_t close, const std::string &key) { capture(file, close, program.needs(key)); });
}

} // namespace sheath::rewrite::migrate
