// Only what C lacks is parsed here. The rest is passed on for Clang to parse.
#include "frontend/contract/expressions.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::frontend::contract {
namespace {

constexpr unsigned deepest_nesting = 200;
constexpr std::size_t most_words = 100'000;

/// Any language's contracts may use any language's names for the geometry.
constexpr llvm::StringRef cuda_geometry[] = {"threadIdx", "blockDim", "blockIdx", "gridDim"};
constexpr std::pair<llvm::StringRef, llvm::StringRef> opencl_geometry[] = {
    {"get_local_id", "((unsigned long)__sheath_geometry(0, $0))"},
    {"get_local_size", "((unsigned long)__sheath_geometry(1, $0))"},
    {"get_group_id", "((unsigned long)__sheath_geometry(2, $0))"},
    {"get_num_groups", "((unsigned long)__sheath_geometry(3, $0))"},
    {"get_global_id",
     "((unsigned long)(__sheath_geometry(2, $0) * __sheath_geometry(1, $0) + __sheath_geometry(0, $0)))"},
    {"get_global_size", "((unsigned long)(__sheath_geometry(3, $0) * __sheath_geometry(1, $0)))"},
};

/// A form that is written like a call. Its arguments are values (v), locations (l), or a fraction (f) that fills two
/// holes of the pattern.
struct form {
  llvm::StringRef name, arguments, pattern;
};

constexpr form forms[] = {
    {"Perm", "lf", "__sheath_share((unsigned long)$0, sizeof(*$0), $1, $2)"},
    {"Value", "l", "__sheath_share((unsigned long)$0, sizeof(*$0), -1, 1)"},
    {"PointsTo", "lfv", "(__sheath_share((unsigned long)$0, sizeof(*$0), $1, $2) & (*$0 == ($3)))"},
    {"\\pointer_index", "vvf", "__sheath_share((unsigned long)&($0)[$1], sizeof(($0)[0]), $2, $3)"},
    {"\\pointer", "vvf",
     "({ long __i = __sheath_variable(0, 8, 1); __sheath_for_all(1, !(0 <= __i && __i < (long)($1)) || "
     "__sheath_share((unsigned long)&($0)[__i], sizeof(($0)[0]), $2, $3)); })"},
    {"\\pointer_length", "v", "__sheath_length((unsigned long)&($0)[0], sizeof(($0)[0]))"},
    {"\\shared_mem_size", "v", "__sheath_length((unsigned long)&($0)[0], sizeof(($0)[0]))"},
    {"\\array", "vv", "(__sheath_length((unsigned long)&($0)[0], sizeof(($0)[0])) == ($1))"},
    {"\\old", "v", "({ __sheath_old(1); __auto_type __before = ($0); __sheath_old(0); __before; })"},
};
constexpr form extremes[] = {{"min", "vv", "(($0) < ($1) ? ($0) : ($1))"},
                             {"max", "vv", "(($0) < ($1) ? ($1) : ($0))"}};

words without_parentheses(words all) {
  while (all.size() > 2 && all[0] == "(" && closing(all, 0) == all.size() - 1)
    all = all.drop_front().drop_back();
  return all;
}

words between(words all, std::size_t after, std::size_t before) { return all.slice(after + 1, before - after - 1); }

class translator {
public:
  translator(const licence &allowed, glossary &known, complaint &wrong)
      : allowed_(allowed), known_(known), wrong_(wrong) {}

  struct phrase {
    code text{};
    bool is_resource = false;
  };

  phrase expression(words all, unsigned place) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    if (all.empty())
      wrong_.at(place, "expected an expression");
    else if (depth_ > deepest_nesting)
      wrong_.at(place, "this expression is nested too deeply");
    if (wrong_.first)
      return {};
    phrase result = by_precedence(all);
    if (result.text.size() > most_words)
      wrong_.at(place, "this expression is too large; use pure functions for its parts");
    return wrong_.first ? phrase() : result; // or each level around it could double it again
  }

  code value(words all, unsigned place) {
    phrase result = expression(all, place);
    if (result.is_resource)
      misplaced_permission(all[0]);
    return std::move(result.text);
  }

  /// Statements, or an expression that has no connective outside its brackets.
  phrase operands(words all) {
    phrase result;
    for (std::size_t index = 0; index < all.size() && !wrong_.first;) {
      const bool is_member = index > 0 && all[index - 1].is_any({".", "->", "::"});
      const auto [part, length] = is_member ? std::pair(phrase{{all[index]}}, 1UL) : primary(all.drop_front(index));
      if (part.is_resource && length != all.size())
        misplaced_permission(all[index]);
      llvm::append_range(result.text, part.text);
      result.is_resource = part.is_resource;
      index += length;
    }
    return result;
  }

private:
  struct fraction {
    code numerator{}, denominator{};
  };

  void misplaced_permission(const word &at) {
    wrong_.at(at.offset, "a permission cannot stand here: only in a clause, beside '**', after '==>' or '?', or in "
                         "'\\forall*'");
  }

  /// The colon that belongs to the first question mark, which is also returned.
  std::optional<std::pair<std::size_t, std::size_t>> conditional_in(words all) {
    const auto marks = find_outside(all, {"?", ":"});
    int open = 0;
    for (const std::size_t each : marks) {
      open += all[each] == "?" ? 1 : -1;
      if (open <= 0)
        return open == 0 ? std::optional(std::pair(marks[0], each)) : std::nullopt;
    }
    return std::nullopt;
  }

  phrase by_precedence(words all) {
    if (const auto marks = conditional_in(all)) {
      const auto [question, colon] = *marks;
      const unsigned place = all[question].offset;
      const code test = value(all.take_front(question), place);
      const phrase yes = expression(between(all, question, colon), place);
      const phrase no = expression(all.drop_front(colon + 1), all[colon].offset);
      return {filled("$0 ? $1 : $2", place, {test, yes.text, no.text}), yes.is_resource || no.is_resource};
    }
    for (const llvm::StringRef name : {"<==>", "==>", "||"})
      if (const auto found = find_outside(all, name); !found.empty())
        return binary(all, found.front());
    if (const auto found = find_outside(all.drop_back(), {"&&", "**"}); !found.empty() && found.back() > 0)
      return binary(all, found.back());
    if (const auto found = find_outside(all, {"<", "<=", ">", ">>", "==", "!="});
        found.size() == 2 && all[found[0]].text[0] == '<' && all[found[1]].text[0] == '<')
      return {filled("$0 && $1", all[found[1]].offset,
                     {operands(all.take_front(found[1])).text, operands(all.drop_front(found[0] + 1)).text})};
    if (const auto found = find_outside(all, {"==", "!=", "&", "|", "^"});
        found.size() > 1 && all[found[0]].is_any({"==", "!="}) && all[found[1]].is_any({"==", "!="}))
      wrong_.at(all[found[1]].offset,
                "this would compare the truth of the comparison before it; use '&&' or parentheses");
    return operands(all);
  }

  phrase binary(words all, std::size_t index) {
    const word &sign = all[index];
    const bool is_conjunction = sign.is_any({"&&", "**"});
    const phrase left = expression(all.take_front(index), sign.offset);
    const phrase right = expression(all.drop_front(index + 1), sign.offset + sign.text.size());
    if (!is_conjunction && (left.is_resource || (right.is_resource && sign != "==>")))
      misplaced_permission(sign);
    const llvm::StringRef pattern = is_conjunction   ? "($0) && ($1)"
                                    : sign == "==>"  ? "!($0) || ($1)"
                                    : sign == "<==>" ? "!($0) == !($1)"
                                                     : "($0) || ($1)";
    return {filled(pattern, sign.offset, {left.text, right.text}), left.is_resource || right.is_resource};
  }

  /// Translates what `all` starts with, and says how many words that is.
  std::pair<phrase, std::size_t> primary(words all) {
    const word &first = all[0];
    if (first.opens())
      return {bracketed(all.take_front(closing(all, 0) + 1)), closing(all, 0) + 1};
    if (all.size() > 1 && all[1] == "(") {
      const std::size_t end = closing(all, 1);
      if (known_.pure_functions.contains(first.text))
        return {{{{pure_prefix.str() + first.text, first.offset}}}, 1};
      if (const std::optional<phrase> special = call(first, between(all, 1, end)))
        return {*special, end + 1};
    }
    if (const auto *which = llvm::find(cuda_geometry, first.text);
        which != std::end(cuda_geometry) && all.size() > 2 && all[1] == "." && all[2].is_any({"x", "y", "z"}))
      return {{filled("((unsigned)__sheath_geometry($0, $1))", first.offset,
                      {number(which - cuda_geometry, first.offset), number(all[2].text[0] - 'x', first.offset)})},
              3};
    check_supported(all);
    return {{single(first)}, 1};
  }

  void check_supported(words all) {
    const word &first = all[0];
    const bool has_next = all.size() > 1;
    if (first.assigns() && !allowed_.for_assignments)
      wrong_.at(first.offset, "a contract cannot change anything, but '" + first.text + "' would");
    else if (first.is_any({"\\forall", "\\forall*", "\\exists", "\\let"}))
      wrong_.at(first.offset, "'" + first.text + "' needs parentheses around it: (" + first.text + " int i; ...; ...)");
    else if (first == "\\" && has_next && all[1].is_name() && all[1].offset == first.offset + 1)
      wrong_.at(first.offset, "'\\" + all[1].text + "' is not known in contracts");
    else if (first == "\\")
      wrong_.at(first.offset, "a fraction can only be the amount of a permission");
    else if (first.text[0] == '\\' && !first.is_any({"\\gtid", "\\ltid", "\\result"}))
      wrong_.at(first.offset, "expected '(' after '" + first.text + "'");
    else if (first.is_any({"seq", "bag"}) && has_next && all[1] == "<")
      wrong_.at(first.offset, "collections are not supported; use a pure function over the array");
    else if (first.is_any({"\"", "'", "#", "return", "goto", "break", "continue", "for", "while", "do"}))
      wrong_.at(first.offset, "'" + first.text + "' cannot stand in a contract");
  }

  code single(const word &at) {
    if (at.is_any({"\\ltid", "\\gtid"}))
      return filled(at == "\\ltid" ? "((int)__sheath_geometry(4, 0))" : "((int)__sheath_geometry(5, 0))", at.offset);
    const llvm::StringRef name = at == "\\result" ? "return" : llvm::StringRef(at.text);
    if (llvm::is_contained(allowed_.outputs, name))
      return {{(final_prefix + name).str(), at.offset}};
    if (at == "\\result")
      wrong_.at(at.offset,
                "'\\result' can only stand in the postcondition of a function that returns a value of one type");
    return {at};
  }

  phrase bracketed(words all) {
    const words inside = all.drop_front().drop_back();
    const unsigned place = all[0].offset;
    if (all[0] == "(" && !inside.empty() && inside[0].is_any({"\\forall", "\\forall*", "\\exists", "\\let"}))
      return binder(inside[0], split(inside.drop_front(), ";"));
    if (inside.empty() || all[0] == "{")
      return {filled("$0 $1 $2", place, {all.front(), operands(inside).text, all.back()})};
    const auto parts = split(inside, ",");
    phrase result{{all.front()}};
    for (const words part : parts) {
      const phrase own = expression(part, place + 1);
      llvm::append_range(result.text, own.text);
      result.text.push_back({",", place});
      if (own.is_resource && (parts.size() > 1 || all[0] != "("))
        misplaced_permission(part[0]);
      result.is_resource = own.is_resource;
    }
    result.text.back() = all.back();
    return result;
  }

  phrase binder(const word &kind, llvm::ArrayRef<words> parts) {
    const unsigned place = kind.offset;
    if (parts.size() < 2 || parts.size() > (kind == "\\let" ? 2 : 3)) {
      wrong_.at(place, kind == "\\let" ? "expected (\\let int x = value; body)"
                                       : "expected (" + kind.text + " int i; range; body)");
      return {};
    }
    code declarations, range = filled("1", place);
    const auto bindings = split(parts[0], ",");
    words type;
    for (const words each : bindings)
      bind(kind, each, type, declarations, range);
    if (parts.size() == 3)
      range = filled("$0 && ($1)", place, {range, value(parts[1], place)});
    const phrase body = expression(parts.back(), place);
    if (body.is_resource && kind == "\\exists")
      misplaced_permission(parts.back()[0]);
    const llvm::StringRef pattern = kind == "\\let"      ? "({ $0 $3; })"
                                    : kind == "\\exists" ? "({ $0 !__sheath_for_all($1, !($2) || !($3)); })"
                                                         : "({ $0 !!__sheath_for_all($1, !($2) || ($3)); })";
    return {filled(pattern, place, {declarations, number(bindings.size(), place), range, body.text}), body.is_resource};
  }

  /// Reads `int i`, `i` with the type before it, `int i = low .. high`, or for `\let`, `int i = value`.
  void bind(const word &kind, words binding, words &type, code &declarations, code &range) {
    const auto sides = split(binding, "=");
    const auto ends = split(sides.back(), "..");
    if (sides[0].size() > 1)
      type = sides[0].drop_back();
    const bool is_well_formed =
        kind == "\\let" ? sides.size() == 2 : sides.size() == 1 || (sides.size() == 2 && ends.size() == 2);
    if (sides[0].empty() || type.empty() || !sides[0].back().is_name() || !is_well_formed)
      return wrong_.at(binding.empty() ? kind.offset : binding[0].offset, "expected a type and a name");
    const word &name = sides[0].back();
    const unsigned place = name.offset;
    if (kind == "\\let")
      return llvm::append_range(declarations, filled("$0 $1 = $2;", place, {type, name, value(sides[1], place)}));
    // The remainder makes Clang refuse a type that is no integer.
    llvm::append_range(declarations, filled("const $0 $1 = ($0)__sheath_variable($2, sizeof($0), ($0)-1 < ($0)0 % 2);",
                                            place, {type, name, known_.index_of(name)}));
    if (sides.size() == 2)
      range =
          filled("$0 && ($1) <= $2 && $2 < ($3)", place, {range, value(ends[0], place), name, value(ends[1], place)});
  }

  std::optional<phrase> call(const word &name, words inside) {
    for (const auto &[spelling, pattern] : opencl_geometry)
      if (name == spelling)
        return phrase{filled(pattern, name.offset, {value(inside, name.offset)})};
    for (const form &each : llvm::concat<const form>(forms, extremes))
      if (name == each.name && (known_.lacks_min_and_max || !name.is_any({"min", "max"})))
        return special(name, each, split(inside, ","));
    return std::nullopt;
  }

  phrase special(const word &name, const form &shape, llvm::ArrayRef<words> arguments) {
    if (arguments.size() != shape.arguments.size())
      wrong_.at(name.offset, "'" + name.text + "' takes " + llvm::Twine(shape.arguments.size()) +
                                 (shape.arguments.size() == 1 ? " argument" : " arguments"));
    if (name == "\\old" && !allowed_.for_old)
      wrong_.at(name.offset, "'\\old' cannot stand in a function's precondition or in a pure function");
    if (wrong_.first)
      return {};
    std::vector<code> parts;
    for (const auto [kind, argument] : llvm::zip(shape.arguments, arguments)) {
      if (kind == 'f') {
        const fraction amount = amount_of(argument, name.offset, true);
        llvm::append_values(parts, amount.numerator, amount.denominator);
      } else {
        parts.push_back(kind == 'l' ? address_of(argument, name.offset) : value(argument, name.offset));
      }
    }
    return {filled(shape.pattern, name.offset, llvm::to_vector_of<words>(parts)),
            shape.pattern.contains("__sheath_share")};
  }

  /// A permission names an element, as `a[i]`, or points to it, as `&a[i]` or `a + i`.
  code address_of(words all, unsigned place) {
    all = without_parentheses(all);
    const bool is_pointer = all.size() < 2 || all[0] == "&" || !find_outside(all, {"+", "-"}).empty();
    return filled(is_pointer ? "($0)" : "(&($0))", place, {value(all, place)});
  }

  /// Where there is no other sign of a fraction, as in `1/2`, the outermost `/` makes one.
  fraction amount_of(words all, unsigned place, bool is_outermost) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + deepest_nesting / 10);
    all = without_parentheses(all);
    const auto is_amount = [&](const word &each) {
      return each.is_any({"\\", "write", "read", "none"}) || known_.fractions.contains(each.text);
    };
    const auto whole = [&](const code &numerator) { return fraction{numerator, filled("1L", place)}; };
    const bool is_fractional = llvm::any_of(all, is_amount);
    if (all.size() == 1 && is_fractional && all[0] != "\\")
      return whole(filled(all[0] == "write" ? "1L" : all[0] == "none" ? "0L" : "-1L", place));
    if (const auto marks = conditional_in(all); marks && depth_ < deepest_nesting) {
      const code test = value(all.take_front(marks->first), place);
      const fraction yes = amount_of(between(all, marks->first, marks->second), place, is_outermost);
      const fraction no = amount_of(all.drop_front(marks->second + 1), place, is_outermost);
      return {filled("(($0) ? $1 : $2)", place, {test, yes.numerator, no.numerator}),
              filled("(($0) ? $1 : $2)", place, {test, yes.denominator, no.denominator})};
    }
    auto signs = find_outside(all, {"+", "-"});
    if (signs.empty())
      signs = find_outside(all, {"\\", "/", "*"});
    if (signs.empty() || signs.back() == 0 || depth_ >= deepest_nesting ||
        !(is_fractional || (is_outermost && all[signs.back()] == "/")))
      return whole(filled("(long)($0)", place, {value(all, place)}));
    const word &sign = all[signs.back()];
    const fraction a = amount_of(all.take_front(signs.back()), sign.offset, false);
    const fraction b = amount_of(all.drop_front(signs.back() + 1), sign.offset, false);
    const words parts[] = {a.numerator, a.denominator, b.numerator, b.denominator, sign};
    if (sign.is_any({"\\", "/"}))
      return {filled("($0 * $3)", place, parts), filled("($1 * $2)", place, parts)};
    return {filled(sign == "*" ? "($0 * $2)" : "($0 * $3 $4 $2 * $1)", place, parts),
            filled("($1 * $3)", place, parts)};
  }

  const licence &allowed_;
  glossary &known_;
  complaint &wrong_;
  unsigned depth_ = 0;
};

} // namespace

code glossary::index_of(const word &name) {
  if (!llvm::is_contained(names, name.text))
    names.push_back(name.text);
  return number(llvm::find(names, name.text) - names.begin(), name.offset);
}

code translate(words source, unsigned place, const licence &allowed, glossary &known, complaint &wrong) {
  translator reader(allowed, known, wrong);
  if (allowed.for_assignments)
    return reader.operands(source).text;
  return allowed.for_permissions ? reader.expression(source, place).text : reader.value(source, place);
}

} // namespace sheath::frontend::contract
