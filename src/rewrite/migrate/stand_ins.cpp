#include "rewrite/migrate/stand_ins.hpp"

#include "rewrite/migrate/mappings.hpp"
#include "rewrite/portable_header.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

/// A row's text for a call with these arguments, unless it needs more than them and the work-item.
std::optional<std::string> call_of(const mapping &row, llvm::ArrayRef<std::string> arguments) {
  if (row.how == form::name || row.how == form::maths)
    return row.text + "(" + llvm::join(arguments, ", ") + ")";
  if (row.how != form::call)
    return std::nullopt;
  std::string text;
  for (llvm::StringRef rest = row.text; !rest.empty();) {
    std::size_t first = 0, last = 0;
    if (!rest.consume_front("$")) {
      text += rest.front();
      rest = rest.drop_front();
    } else if (rest.consume_front("I") || rest.consume_front("W")) {
      text += "sheath::current_item::get()";
    } else if (rest.consume_front("*")) {
      text += llvm::join(arguments, ", ");
    } else if (rest.consumeInteger(10, first)) {
      return std::nullopt;
    } else {
      last = rest.consume_front("-") && !rest.consumeInteger(10, last) ? last : first;
      text += llvm::join(arguments.slice(first, last + 1 - first), ", ");
    }
  }
  return text;
}

std::optional<std::string> declaration_of(const std::string &name, const entity &meant) {
  const auto rows = mappings_of(name);
  const auto *found = llvm::find_if(rows, [&](const found_mapping &each) {
    return each.row->fewest <= meant.parameters.size() && meant.parameters.size() <= each.row->most;
  });
  if (found == rows.end() || (meant.what != entity::kind::function && found->row->how != form::name))
    return std::nullopt;
  if (meant.what != entity::kind::function)
    return (meant.what == entity::kind::type ? "using " : "constexpr auto ") + name + " = " + found->row->text + ";\n";

  std::vector<std::string> arguments, parameters;
  for (const std::string &type : meant.parameters) {
    arguments.push_back("argument_" + std::to_string(arguments.size() + 1));
    parameters.push_back(type + (type.ends_with('*') ? "" : " ") + arguments.back());
  }
  const std::optional<std::string> call = call_of(*found->row, arguments);
  if (!call)
    return std::nullopt;
  return "inline " + meant.result + " " + name + "(" + llvm::join(parameters, ", ") + ") { return " + *call + "; }\n";
}

} // namespace

bool keep_name(llvm::StringRef name, facts &known) {
  const auto found = known.entities.find(name.str());
  if (found == known.entities.end())
    return false;
  for (const auto &[source, meanings] : found->second)
    if (!llvm::all_of(meanings, [&](const entity &each) { return declaration_of(name.str(), each).has_value(); }))
      return false;
  known.kept_names.insert(name.str());
  return true;
}

std::vector<edit> stand_ins(const tree &program, const plan &whole) {
  std::map<std::string, std::string> texts;
  for (const frontend::source &input : program.sources)
    if (whole.known.asks_for_item && input.language == ir::language::cuda)
      texts[input.path] = "constexpr sheath::current_item " + whole.item + "{};\n";
  for (const std::string &name : whole.known.kept_names)
    for (const auto &[source, meanings] : whole.known.entities.at(name))
      for (const entity &each : meanings)
        texts[source] += declaration_of(name, each).value_or("");

  std::vector<edit> edits;
  edits.reserve(texts.size());
  for (const auto &[path, text] : texts)
    edits.push_back({place_for_include(path, program.files.at(path).text),
                     {text},
                     "these names cannot be replaced or passed where they are used, so they are declared"});
  return edits;
}

} // namespace sheath::rewrite::migrate
