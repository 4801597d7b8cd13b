#include "rewrite/model/expressions.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace sheath::rewrite::model {
namespace {

constexpr unsigned deepest_nesting = 200;
constexpr unsigned tallest_expression = 1000;
constexpr int range_precedence = 6;

/// Zero if it is no binary operator, or a power.
int precedence_of(const token &sign) {
  return llvm::StringSwitch<int>(sign.kind == token_kind::symbol ? sign.text : "")
      .Case("||", 1)
      .Case("&&", 2)
      .Case("|", 3)
      .Case("&", 4)
      .Cases({"<", "<=", ">", ">=", "==", "~="}, 5)
      .Case(":", range_precedence)
      .Cases({"+", "-"}, 7)
      .Cases({"*", "/", "\\", ".*", "./", ".\\"}, 8)
      .Default(0);
}

template <class... Parts>
std::vector<expression> list_of(Parts... parts) {
  std::vector<expression> all;
  (all.push_back(std::move(parts)), ...);
  return all;
}

} // namespace

expression_parser::level::level(expression_parser &owner) : owner_(owner) {
  if (++owner.depth_ > deepest_nesting)
    owner.complain(owner.peek().begin, "this is nested more than " + llvm::Twine(deepest_nesting) + " deep");
}

const token &expression_parser::take() {
  const token &taken = peek();
  next_ = std::min(next_ + 1, tokens_.size());
  return taken;
}

bool expression_parser::accept(llvm::StringRef spelling) {
  const bool is_there = peek().is(spelling);
  next_ += is_there ? 1 : 0;
  return is_there;
}

void expression_parser::expect(llvm::StringRef spelling) {
  if (!accept(spelling))
    complain_of_next("`" + spelling + "`");
}

llvm::StringRef expression_parser::expect_name() {
  if (peek().kind != token_kind::name)
    complain_of_next("a name");
  return take().text;
}

void expression_parser::complain(unsigned offset, const llvm::Twine &message) {
  if (!problem_)
    problem_ = {offset, message.str()};
  next_ = tokens_.size();
}

void expression_parser::complain_of_next(const llvm::Twine &wanted) {
  const token &found = peek();
  const std::string what = found.kind == token_kind::file_end   ? "the end of the file"
                           : found.kind == token_kind::line_end ? "the end of the line"
                                                                : ("`" + found.text.take_front(40) + "`").str();
  complain(found.begin, "expected " + wanted + ", but found " + what);
}

expression expression_parser::make(form kind, llvm::StringRef text, unsigned begin, std::vector<expression> parts) {
  expression made{kind, text, std::move(parts), begin, taken_end()};
  for (const expression &part : made.parts)
    made.height = std::max(made.height, part.height + 1);
  if (made.height > tallest_expression)
    complain(begin, "this expression has more than " + llvm::Twine(tallest_expression) + " operations in a chain");
  return made;
}

expression expression_parser::make_binary(const token &sign, expression left, expression right) {
  const unsigned begin = left.begin;
  return make(form::binary, sign.text, begin, list_of(std::move(left), std::move(right)));
}

expression expression_parser::parse_expression() {
  const level inside(*this);
  return parse_binary(1);
}

expression expression_parser::parse_binary(int lowest) {
  expression left = parse_unary(false);
  for (int own = 0; (own = precedence_of(peek())) >= lowest;) {
    const token &sign = take();
    left = own == range_precedence ? parse_range(std::move(left))
                                   : make_binary(sign, std::move(left), parse_binary(own + 1));
  }
  return left;
}

expression expression_parser::parse_range(expression first) {
  const unsigned begin = first.begin;
  std::vector<expression> parts = list_of(std::move(first), parse_binary(range_precedence + 1));
  if (accept(":"))
    parts.insert(parts.begin() + 1, parse_binary(range_precedence + 1));
  return make(form::range, ":", begin, std::move(parts));
}

expression expression_parser::parse_unary(bool is_exponent) {
  const token &sign = peek();
  if (!accept("-") && !accept("+") && !accept("~"))
    return is_exponent ? parse_postfix() : parse_power();
  if (sign.is("~") && (peek().is(",") || peek().is("]")))
    return make(form::ignored, "~", sign.begin);
  const level inside(*this);
  return make(form::unary, sign.text, sign.begin, list_of(parse_unary(is_exponent)));
}

expression expression_parser::parse_power() {
  expression left = parse_postfix();
  for (;;) {
    const token &sign = peek();
    const unsigned begin = left.begin;
    if (accept("^") || accept(".^"))
      left = make_binary(sign, std::move(left), parse_unary(true));
    else if (accept("'") || accept(".'"))
      left = make(form::unary, sign.text, begin, list_of(std::move(left)));
    else
      return left;
  }
}

expression expression_parser::parse_postfix() {
  expression base = parse_primary();
  // After anything but a name, a parenthesis can only begin a new statement: `if (a) (b)`.
  while (!base.root().empty()) {
    if (accept("("))
      base = parse_index(std::move(base), form::index, ")");
    else if (accept("{"))
      base = parse_index(std::move(base), form::cell_index, "}");
    else if (accept(".") || (base.kind == form::name && accept("@")))
      base = parse_field(std::move(base));
    else
      break;
  }
  return base;
}

/// The class in `method@class` counts as a field.
expression expression_parser::parse_field(expression base) {
  const unsigned begin = base.begin;
  std::vector<expression> parts = list_of(std::move(base));
  llvm::StringRef name;
  if (accept("(")) {
    parts.push_back(parse_expression());
    expect(")");
  } else {
    name = expect_name();
  }
  return make(form::field, name, begin, std::move(parts));
}

expression expression_parser::parse_index(expression base, form kind, llvm::StringRef closing) {
  const unsigned begin = base.begin;
  std::vector<expression> parts = list_of(std::move(base));
  for (bool has_more = !peek().is(closing); has_more; has_more = accept(",")) {
    const token &first = peek();
    if (first.kind == token_kind::name && peek(1).is("=")) { // `name=value` passes the name as text
      parts.push_back(make(form::text, take().text, first.begin));
      take();
    }
    const bool is_colon = (peek(1).is(",") || peek(1).is(closing)) && accept(":");
    parts.push_back(is_colon ? make(form::colon, ":", first.begin) : parse_expression());
  }
  expect(closing);
  return make(kind, "", begin, std::move(parts));
}

expression expression_parser::parse_matrix(form kind, llvm::StringRef closing) {
  const unsigned begin = take().begin;
  std::vector<expression> rows;
  do {
    std::vector<expression> elements;
    accept(",");
    while (!peek().is(";") && !peek().is(closing) && !problem_) {
      elements.push_back(parse_expression());
      if (!accept(","))
        break;
    }
    if (const unsigned first = elements.empty() ? 0 : elements.front().begin; !elements.empty())
      rows.push_back(make(form::row, "", first, std::move(elements)));
  } while (accept(";"));
  expect(closing);
  return make(kind, "", begin, std::move(rows));
}

std::vector<llvm::StringRef> expression_parser::parse_names(llvm::StringRef closing) {
  std::vector<llvm::StringRef> names;
  for (bool has_more = !peek().is(closing); has_more; has_more = accept(",") && !peek().is(closing))
    names.push_back(accept("~") ? "~" : expect_name());
  expect(closing);
  return names;
}

expression expression_parser::parse_handle() {
  const token &sign = take();
  if (sign.is("@") && accept("(")) {
    parse_names(")");
    return make(form::lambda, "", sign.begin, list_of(parse_expression()));
  }
  llvm::StringRef name = expect_name();
  while (accept("."))
    name = expect_name();
  return make(form::handle, name, sign.begin);
}

expression expression_parser::parse_primary() {
  const token &first = peek();
  if (first.kind == token_kind::name || first.kind == token_kind::number || first.kind == token_kind::text) {
    const form kind = first.kind == token_kind::name   ? form::name
                      : first.kind == token_kind::text ? form::text
                                                       : form::number;
    return make(kind, take().text, first.begin);
  }
  if (first.is("["))
    return parse_matrix(form::matrix, "]");
  if (first.is("{"))
    return parse_matrix(form::cell, "}");
  if (first.is("@") || first.is("?"))
    return parse_handle();
  if (!accept("(")) {
    complain_of_next("an expression");
    return {};
  }
  expression inner = parse_expression();
  expect(")");
  inner.begin = first.begin;
  inner.end = taken_end();
  return inner;
}

} // namespace sheath::rewrite::model
