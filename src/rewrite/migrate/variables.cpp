// Declarations of `__shared__` and device variables, and the references to them.
#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {
namespace {

constexpr llvm::StringLiteral local_reason = "a __shared__ variable is a reference to local memory from the launch";
constexpr llvm::StringLiteral global_reason =
    "a device variable lives in a USMBuffer; the declaration is its initial value";

/// Whether a brace ends the definition of a type.
bool ends_type(const token_list &tokens, std::size_t close) {
  const std::size_t open = tokens[close] == "}" ? tokens.opening(close).value_or(0) : 0;
  const auto is_key = [&](std::size_t i) {
    return llvm::is_contained({"struct", "union", "class", "enum"}, tokens[i].text);
  };
  return is_key(open - 1) || (tokens[open - 1].is_word && is_key(open - 2));
}

/// The tokens of the declaration around `name`, up to its semicolon.
token_range declaration_around(const token_list &tokens, std::size_t name) {
  const auto inside = [&](std::size_t i) { return i < tokens.size() && tokens[i].directive == tokens[name].directive; };
  token_range range{name, name};
  while (inside(range.first - 1) && !tokens.matches(range.first - 3, "# define")) {
    if (ends_type(tokens, range.first - 1))
      range.first = *tokens.opening(range.first - 1);
    else if (llvm::StringRef(";{}").contains(tokens[range.first - 1].text))
      break;
    else
      --range.first;
  }
  while (tokens[range.last] != ";" &&
         (inside(range.last + 1) || (tokens[name].directive == 0 && range.last < tokens.size())))
    range.last = llvm::StringRef("([{").contains(tokens[range.last + 1].text)
                     ? tokens.closing(range.last + 1).value_or(range.last + 1)
                     : range.last + 1;
  return range;
}

void bind_local(file_editor &file, std::size_t name, const std::string &memory) {
  const token_list &tokens = file.tokens;
  const token_range whole = declaration_around(tokens, name);
  for (std::size_t i = whole.first; i < name && tokens[i] != "{"; ++i)
    if (tokens[i] == "static" || tokens[i] == "extern")
      file.remove({i, i}, local_reason);
  std::size_t last = name;
  while (last < whole.last && tokens[last + 1] != "," && tokens[last + 1] != ";")
    last =
        llvm::StringRef("([").contains(tokens[last + 1].text) ? tokens.closing(last + 1).value_or(last + 1) : last + 1;
  const std::string spelled = tokens[name].text.str();
  file.replace({name, name}, {tokens[name + 1] == "[" ? "(&" + spelled + ")" : "&" + spelled}, local_reason);
  file.insert_after(last, " = " + memory, local_reason);
}

/// Without separate compilation each file has its own device variables, even where their names are the same.
void keep_in_file(file_editor &file, std::size_t name) {
  const token_range whole = declaration_around(file.tokens, name);
  for (std::size_t i = whole.first; i < name && file.tokens[i] != "{"; ++i)
    if (file.tokens[i] == "static" || file.tokens[i] == "inline")
      return;
  if (!file.tokens.matches(whole.first - 1, "}") || file.tokens[whole.first].text.starts_with("__"))
    file.insert_before(whole.first, "static ", global_reason);
}

void declare_buffer(file_editor &file, std::size_t name, const storage &variable, const std::string &buffer) {
  const token_list &tokens = file.tokens;
  const std::size_t end = declaration_around(tokens, name).last;
  if (tokens[end] != ";")
    return file.refuse_macro(name, "a macro holds part of this declaration; write it out");
  const std::string line = std::string(variable.is_extern ? "inline" : "static") + " const auto " + buffer +
                           " = sheath::" + (variable.where == storage::kind::managed ? "shared" : "device") + "_copy(" +
                           name_of_instance(variable) + ");";
  const bool ends_line = tokens[end].directive == 0 &&
                         llvm::StringRef(file.text).substr(tokens[end].end()).ltrim(" \t\r").starts_with("\n");
  const std::string gap = ends_line ? "\n" + indentation_at(file.text, tokens[name].begin) : " ";
  file.insert_after(end, gap + line, global_reason);
  const std::string declared =
      variable.where == storage::kind::managed ? buffer + ".ptr" : "&" + name_of_instance(variable);
  file.program.symbol_notes.push_back({file.span_at({end, end}).back(),
                                       {gap + "static const bool " + file.program.fresh(buffer + "_is_noted") +
                                        " = sheath::note_symbol(" + declared + ", " + buffer + ".ptr);"},
                                       "a copy finds this variable by its address"});
}

void translate_templates(file_editor &file) {
  const plan &program = file.program;
  file.for_each(program.known.template_declarations, [&](std::size_t name, const template_use &declared) {
    for (const std::string &key : declared.storages)
      declare_buffer(file, name, program.storage_of(key), program.names_of(key).buffer);
  });
  file.for_each(program.known.template_references, [&](std::size_t name, const template_use &use) {
    if (use.on_device && !file.is_dropped(name))
      if (std::optional<pieces> chosen = chosen_instance(file, name, use))
        file.replace({file.start_of_name(name), file.tokens.at(use.last.second)}, std::move(*chosen), global_reason);
  });
}

} // namespace

std::optional<pieces> chosen_instance(file_editor &file, std::size_t name, const template_use &use) {
  const plan &program = file.program;
  const std::size_t last = file.tokens.at(use.last.second);
  if (!llvm::all_of(use.storages, [&](const std::string &key) { return program.known.storages.contains(key); }))
    return std::nullopt;
  if (file.tokens[name + 1] != "<" || file.tokens[last] != ">" || file.place_at(last) != use.last) {
    file.refuse(name, "migrate.unsupported", "the arguments of this variable template are unclear; give them an alias");
    return std::nullopt;
  }
  std::string instances, variables;
  for (const std::string &key : use.storages) {
    const storage &each = program.storage_of(key);
    instances += ", sheath::instance<" + each.arguments + ">";
    variables += (variables.empty() ? "" : ", ") +
                 (use.on_device ? program.names_of(key).parameter : each.scope + program.names_of(key).buffer);
  }
  if (use.storages.size() == 1)
    return pieces{variables};
  return pieces{"(sheath::choose<sheath::index_of<sheath::instance", file.span_at({name + 1, last}),
                instances + ">()>(" + variables + "))"};
}

void translate_variables(file_editor &file) {
  const plan &program = file.program;
  translate_templates(file);
  file.for_each(program.known.variables, [&](std::size_t name, const variable_declaration &declared) {
    const storage &variable = program.storage_of(declared.storage);
    const storage_names &names = program.names_of(declared.storage);
    if (variable.reference.empty())
      return bind_local(file, name, names.parameter + part_selector(variable));
    if (!variable.is_extern)
      keep_in_file(file, name);
    if (variable.where >= storage::kind::global && declared.is_first)
      declare_buffer(file, name, variable, names.buffer);
  });

  file.for_each(program.known.references, [&](std::size_t name, const std::pair<std::string, bool> &reference) {
    const auto &[key, on_device] = reference;
    if (!program.known.storages.contains(key) || file.is_dropped(name))
      return;
    const storage_names &names = program.names_of(key);
    const std::size_t start = file.start_of_name(name);
    if (on_device && (start != name || file.tokens[name].text != names.parameter)) {
      file.replace({start, name}, {names.parameter}, global_reason);
    } else if (!on_device && program.storage_of(key).where == storage::kind::managed) {
      const span qualifier{file.path, file.tokens[start].begin, file.tokens[name].begin};
      file.replace({start, name}, {"(*", qualifier, names.buffer + ".ptr)"}, global_reason);
    }
  });
}

} // namespace sheath::rewrite::migrate
