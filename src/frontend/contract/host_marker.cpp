#include "frontend/contract/host_marker.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace sheath::frontend::contract {
namespace {

/// The variable that `text` starts with, of the innermost scope and then with the longest spelling; or null.
const host_variable *variable_at(words text, const host_function &owner, unsigned seen_from) {
  const host_variable *found = nullptr;
  for (const host_variable &each : owner.variables)
    if (each.from <= seen_from && seen_from <= each.to && each.spelling.size() <= text.size() &&
        std::ranges::equal(each.spelling, text.take_front(each.spelling.size()), {}, {}, &word::text) &&
        (found == nullptr || each.from > found->from || each.spelling.size() >= found->spelling.size()))
      found = &each;
  return found;
}

/// Whether a condition is one comparison, which means the same in C++ as in a contract.
bool is_plain(words condition) {
  const auto is_comparison = [](const word &each) { return each.is_any({"<", "<=", ">", ">=", "==", "!="}); };
  for (const auto [index, each] : llvm::enumerate(condition)) {
    const bool is_called = index + 1 < condition.size() && condition[index + 1] == "(";
    if (each.is_name() ? is_called && !each.is_any({"size", "sizeof"})
                       : !is_comparison(each) && !llvm::isDigit(each.text[0]) &&
                             !each.is_any({"+", "-", "*", "/", "%", "&", "<<", ">>", "(", ")", ".", "->"}))
      return false;
  }
  return llvm::count_if(condition, is_comparison) == 1;
}

/// Statements that make the plain parts of a clause conditions of the code that follows, and so facts of its launches.
code as_conditions(const statement &source) {
  code result;
  if (find_outside(source.body, {"==>", "<==>", "||", "?"}).empty())
    for (const words resource : split(source.body, "**"))
      for (const words each : split(resource, "&&"))
        if (is_plain(each))
          llvm::append_range(result, filled("if (!($0)) __builtin_unreachable();", source.keyword.offset, each));
  return result;
}

} // namespace

code host_marker::site::call(claim_kind kind) const {
  return filled("__sheath_claim($0 $1)", place,
                {number(key * claim_kinds + llvm::to_underlying(kind), place), arguments});
}

const host_function *host_marker::function_around(unsigned offset) const {
  const auto found = llvm::find_if(program_.host_functions,
                                   [&](const host_function &each) { return each.body < offset && offset < each.end; });
  return found == program_.host_functions.end() ? nullptr : &*found;
}

const host_function *host_marker::function_in(words tokens) const {
  for (const word &token : tokens.take_until([](const word &each) { return each == "{"; }))
    for (const host_function &each : program_.host_functions)
      if (llvm::is_contained(each.declarations, token.offset))
        return &each;
  return nullptr;
}

host_marker::site host_marker::declare(const host_function &owner, std::vector<statement> clauses, unsigned seen_from) {
  const unsigned place = clauses.front().keyword.offset;
  const report::location where = program_.locate(place);
  // It is the same in every file that includes this one.
  site made{llvm::xxh3_64bits(llvm::sys::path::filename(where.file).str() + ':' + std::to_string(where.line) + ':' +
                              std::to_string(where.column)) >>
                8,
            {},
            place};
  llvm::SetVector<const host_variable *> named;
  std::map<report::location, statement> as_written;
  const auto name_of = [](const host_variable &each) {
    std::string name = llvm::join(each.spelling, "");
    return each.spelling.size() == 1 ? name : "__" + llvm::toHex(name);
  };
  for (statement &each : clauses) {
    const bool is_final = each.keyword.is_any({"ensures", "context"});
    as_written[program_.locate(each.keyword.offset)] = each;
    code body;
    for (words rest = each.body; !rest.empty();) {
      const host_variable *found =
          !body.empty() && body.back().is_any({".", "->", "::"}) ? nullptr : variable_at(rest, owner, seen_from);
      if (found != nullptr && is_final && !found->is_fixed)
        wrong_.at(rest[0].offset, "'" + llvm::join(found->spelling, "") +
                                      "' may change, so a postcondition on the host cannot name it; use 'assert'");
      if (rest[0] == "\\old" && !is_final)
        wrong_.at(rest[0].offset, "on the host, '\\old' can only stand in a postcondition");
      if (found != nullptr)
        named.insert(found);
      body.push_back(found != nullptr ? word{name_of(*found), rest[0].offset} : rest[0]);
      rest = rest.drop_front(found != nullptr ? found->spelling.size() : 1);
    }
    each.body = std::move(body);
    if (each.keyword.is_any({"assert", "assume", "loop_invariant"}))
      each.keyword.text = "requires";
  }

  code parameters;
  for (const host_variable *each : named) {
    parameters.push_back({(parameters.empty() ? "" : ", ") + each->type + ' ' + name_of(*each), place});
    made.arguments.push_back({", " + each->value, place});
  }
  const std::size_t first = into_.clauses.size();
  const code entry = marks_.entry_for({owner.name, where}, {}, clauses, {}, place).first;
  host_claim &claim = into_.host_claims.emplace_back(made.key, owner.name, where, first, into_.clauses.size());
  for (const std::size_t index : llvm::seq(first, into_.clauses.size())) {
    clause &each = into_.clauses[index];
    const statement &source = as_written[each.where];
    each.keyword = source.keyword.text;
    each.text = text_of(source.body);
    if (each.is == role::precondition && !as_conditions(source).empty())
      claim.conditions.push_back(index);
  }
  llvm::append_range(for_device_[owner.start],
                     filled("extern \"C\" __sheath_on_device void $0($1) { $2 }", place,
                            {word{host_prefix.str() + std::to_string(made.key), place}, parameters, entry}));
  return made;
}

bool host_marker::add_contract(const host_function *owner, llvm::ArrayRef<statement> contract) {
  if (owner == nullptr || !llvm::all_of(contract, [](const statement &each) {
        return each.keyword.is_any({"requires", "ensures", "context", "real_arithmetic"});
      }))
    return false;
  llvm::append_range(contracts_[owner], contract);
  return true;
}

void host_marker::add_statement(const host_function &owner, const statement &source, unsigned comment,
                                bool lacks_braces) {
  const bool is_assumed = source.keyword == "assume";
  const site made = declare(owner, {source}, comment);
  insert(comment, filled(lacks_braces ? "if (({ $0; $1 0; })) {} else" : "$0; $1", made.place,
                         {made.call(is_assumed ? claim_kind::assumption : claim_kind::assertion),
                          is_assumed ? as_conditions(source) : code()}));
}

/// `for (first; test; next)` becomes `if (first; check, false) {} else for (; assume, test; next, check)`.
void host_marker::add_invariants(const host_function &owner, llvm::ArrayRef<statement> invariants, words loop) {
  const words head = loop[0] == "do" ? words() : loop.take_front(closing(loop, 1) + 1).drop_front();
  const auto parts = head.size() < 2 ? llvm::SmallVector<words>() : split(head.drop_front().drop_back(), ";");
  if (parts.size() != (loop[0] == "for" ? 3 : 1))
    return wrong_.at(invariants[0].keyword.offset,
                     "on the host, only a 'while' or a 'for' with a counter can have an invariant");
  const site made = declare(owner, invariants.vec(), head.back().offset);
  const code check = made.call(claim_kind::assertion);
  const words test = parts[parts.size() / 2];
  insert(loop[0].offset, filled("__sheath_if(", made.place));
  insert(head[0].offset, filled(")", made.place));
  insert(std::prev(test.begin())->offset + 1,
         filled(test.empty() ? "$0, false) {} else for (; $1, true" : "$0, false) {} else for (; $1,", made.place,
                {check, made.call(claim_kind::loop_head)}));
  insert(head.back().offset, filled(parts.size() == 1  ? "; $0"
                                    : parts[2].empty() ? "$0"
                                                       : ", $0",
                                    made.place, {check}));
}

insertions host_marker::finish() {
  for (const auto &[owner, contract] : contracts_) {
    if (wrong_.first)
      break;
    const site made = declare(*owner, contract, owner->body);
    code text = filled("$0;", made.place, {made.call(claim_kind::entry)});
    for (const statement &each : contract)
      if (each.keyword.is_any({"requires", "context"}))
        llvm::append_range(text, as_conditions(each));
    code &first = for_host_[owner->body + 1];
    first.insert(first.begin(), text.begin(), text.end());
  }
  return std::move(for_host_);
}

} // namespace sheath::frontend::contract
