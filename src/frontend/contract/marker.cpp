#include "frontend/contract/marker.hpp"

namespace sheath::frontend::contract {
namespace {

bool counts_as(const statement &source, role is) {
  const llvm::StringRef keyword = source.keyword.text;
  return keyword.contains("context") || keyword.ends_with(is == role::precondition ? "requires" : "ensures");
}

/// A pure function only reads through its pointers, so it may be given any.
code with_constant_pointers(words parameters) {
  code result;
  for (const words each : split(parameters, ",")) {
    if (!result.empty())
      result.push_back({",", result.back().offset});
    if (!find_outside(each, {"*", "["}).empty() && find_outside(each, {"const"}).empty())
      result.push_back({"const", each[0].offset});
    llvm::append_range(result, each);
  }
  return result;
}

} // namespace

std::string text_of(words all) {
  std::string text;
  for (const auto [index, each] : llvm::enumerate(all))
    text += (index > 0 && all[index - 1].offset + all[index - 1].text.size() != each.offset ? " " : "") + each.text;
  return text;
}

const word *name_of_pure(const statement &source) {
  const auto open = find_outside(source.body, {"("});
  return !open.empty() && open[0] >= 2 && source.body[open[0] - 1].is_name() ? &source.body[open[0] - 1] : nullptr;
}

code marker::clause_for(const statement &source, role is, licence allowed, bool is_of_barrier) {
  const unsigned place = source.keyword.offset;
  const bool is_measure = is == role::measure;
  allowed.for_permissions = !is_measure && is != role::assumption;
  const words body = split(source.body, ",")[0];
  if (!is_measure && body.size() != source.body.size())
    wrong_.at(source.body[body.size()].offset, "expected '&&' or ';', not ','");
  into_.clauses.push_back({is, is_of_barrier, source.keyword.text, text_of(source.body), program_.locate(place),
                           program_.locate(source.end)});
  // The last parenthesis is where Clang reports an expression that ends too soon.
  return filled(is_measure ? "(__sheath_clause($0) ? __sheath_holds(($1 $2) : 0)"
                           : "(__sheath_clause($0) ? __sheath_holds(!!($1 $2) : 0)",
                place,
                {number(into_.clauses.size() - 1, place), value(body, source.end, allowed), word{")", source.end}});
}

code marker::clauses_for(llvm::ArrayRef<statement> contract, role is, const licence &allowed, bool is_of_barrier) {
  code result;
  for (const statement &each : contract)
    if (counts_as(each, is))
      llvm::append_range(result, filled("$0;", each.end, {clause_for(each, is, allowed, is_of_barrier)}));
  return result;
}

code marker::ghost_parameter(const statement &source, std::vector<std::string> &outputs) {
  const unsigned place = source.keyword.offset;
  if (source.body.size() < 2 || !source.body.back().is_name()) {
    wrong_.at(place, "expected an integer type and a name after '" + source.keyword.text + "'");
    return {};
  }
  const word &name = source.body.back();
  if (known_.fractions.contains(name.text))
    return {};
  const code index = known_.index_of(name), final = {{final_prefix.str() + name.text, name.offset}};
  const words parts[] = {words(source.body).drop_back(), name, index, final};
  if (source.keyword == "given")
    return filled("const $0 $1 = ($0)__sheath_given($2) + ($0)0 % 2;", place, parts);
  outputs.push_back(name.text);
  return filled("$0 $1 = ($0)0 % 2, $3; __sheath_output($2, &$3, &$1);", place, parts);
}

std::pair<code, code> marker::entry_for(function described, words result_type, llvm::ArrayRef<statement> contract,
                                        words late_names, unsigned place) {
  const code index = number(into_.functions.size(), place);
  described.takes_reals =
      llvm::any_of(contract, [](const statement &each) { return each.keyword == "real_arithmetic"; });
  into_.functions.push_back(std::move(described));
  const auto mentions = [](const statement &each, llvm::StringRef text) { return llvm::is_contained(each.body, text); };
  std::pair<code, code> result{filled("__sheath_enter($0);", place, {index}), {}};
  std::vector<std::string> outputs;
  if (!result_type.empty() &&
      llvm::any_of(contract, [&](const statement &each) { return mentions(each, "\\result"); })) {
    outputs.emplace_back("return");
    llvm::append_range(result.first,
                       filled("$0 __final_return; __sheath_output(-1, &__final_return, 0);", place, {result_type}));
  }
  for (const statement &each : contract)
    if (each.keyword.is_any({"given", "yields"}))
      llvm::append_range(result.first, ghost_parameter(each, outputs));
  for (const role is : {role::precondition, role::kernel_invariant, role::measure, role::postcondition}) {
    const licence allowed =
        is == role::postcondition ? licence{.outputs = outputs} : licence{.for_old = is == role::kernel_invariant};
    for (const statement &each : contract) {
      const bool is_late = llvm::any_of(late_names, [&](const word &name) { return mentions(each, name.text); });
      code &into = is_late ? result.second : result.first;
      if (is == role::precondition || is == role::postcondition)
        llvm::append_range(into, clauses_for(each, is, allowed));
      else if (each.keyword == (is == role::measure ? "decreases" : "kernel_invariant") && !each.body.empty())
        llvm::append_range(into, filled("$0;", each.end, {clause_for(each, is, allowed)}));
    }
  }
  llvm::append_range(result.second.empty() ? result.first : result.second,
                     filled("__sheath_body($0);", place, {index}));
  return result;
}

code marker::pure_function(const statement &source, llvm::ArrayRef<statement> contract) {
  const unsigned place = source.keyword.offset;
  const word *name = name_of_pure(source);
  const words all = source.body;
  const std::size_t open = name != nullptr ? name - all.data() + 1 : 0, close = closing(all, open);
  if (name == nullptr || close + 1 >= all.size() || all[close + 1] != "=") {
    wrong_.at(name != nullptr ? all[close].offset + 1 : place,
              "expected a definition: pure int f(int n) = expression;");
    return {};
  }
  const words type = all.take_front(open - 1);
  const code entry = contract.empty()
                         ? code()
                         : entry_for({name->text, program_.locate(name->offset)}, type, contract, {}, place).first;
  return filled("__sheath_pure $0 $1($2) { $3 return $4 $5 }", place,
                {type, word{pure_prefix.str() + name->text, name->offset},
                 with_constant_pointers(all.slice(open + 1, close - open - 1)), entry,
                 value(all.drop_front(close + 2), source.end, {.for_permissions = true, .for_old = false}),
                 word{";", source.end}});
}

code marker::ghost(const statement &source) {
  const unsigned place = source.keyword.offset;
  const words all = source.body;
  const auto sides = split(all.drop_back(), "=");
  const bool declares =
      sides[0].size() > 1 && !all[0].is_any({"if", "else"}) && llvm::all_of(sides[0], std::mem_fn(&word::is_name));
  if (!declares)
    return filled("if (__sheath_ghost()) { $0 }", place, {value(all, place, {.for_assignments = true})});
  if (sides.size() == 1)
    return all;
  return filled("$0 = 0; if (__sheath_ghost()) $1 = $2;", place,
                {sides[0], sides[0].back(), value(all.drop_back().drop_front(sides[0].size() + 1), place)});
}

code marker::mapping(const statement &source) {
  code result;
  for (const words each : split(words(source.body).drop_front().drop_back(), ",")) {
    const bool is_given = source.keyword == "given";
    if (each.size() < 3 || !each[0].is_name() || each[1] != "=" || (!is_given && each.size() != 3)) {
      wrong_.at(each.empty() ? source.keyword.offset : each[0].offset, "expected 'name = value'");
      break;
    }
    const auto is_fraction = [](const word &part) { return part.is_any({"\\", "read", "write"}); };
    if (!is_given)
      llvm::append_range(result, filled("if (__sheath_ghost()) $0 = __sheath_given($1);", each[0].offset,
                                        {each[0], known_.index_of(each[2])}));
    else if (!known_.fractions.contains(each[0].text) && llvm::none_of(each, is_fraction))
      llvm::append_range(result, filled("(__sheath_ghost() ? __sheath_give($0, $1) : (void)0),", each[0].offset,
                                        {known_.index_of(each[0]), value(each.drop_front(2), each[1].offset)}));
  }
  return result;
}

} // namespace sheath::frontend::contract
