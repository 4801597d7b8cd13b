// The parser of statements, functions and classes.
#include "rewrite/model/expressions.hpp"

namespace sheath::rewrite::model {
namespace {

constexpr std::size_t most_bytes = std::size_t{4} << 20;
constexpr std::size_t most_functions = 1000;

class parser : public expression_parser {
public:
  /// Either every function of a file has an `end`, or none has.
  parser(llvm::ArrayRef<token> tokens, bool functions_end) : expression_parser(tokens), functions_end_(functions_end) {}

  program run() {
    skip_separators();
    if (peek().is("classdef")) {
      parse_class();
    } else if (const unsigned begin = peek().begin; !peek().is("function")) {
      parse_block();
      complain(begin, "code is generated only from functions, and this is a script; begin it with `function`");
    }
    while (skip_separators(), peek().is("function"))
      parse_function();
    if (peek().kind != token_kind::file_end)
      complain_of_next("`function`");
    return std::move(functions_);
  }

private:
  bool is_at_separator() const { return peek().kind == token_kind::line_end || peek().is(",") || peek().is(";"); }
  bool is_at_word(llvm::StringRef word) const { return peek().kind == token_kind::name && peek().text == word; }

  void skip_separators() {
    while (is_at_separator())
      take();
  }

  void close(const token &opening) {
    if (peek().kind == token_kind::file_end || peek().is("function"))
      complain(opening.begin, "this `" + opening.text + "` has no `end`");
    expect("end");
  }

  /// Of `arguments`, `properties` and their kin, which run no code that matters here.
  void skip_declarations() {
    const token &opening = take();
    while (peek().kind != token_kind::keyword && peek().kind != token_kind::file_end)
      take();
    close(opening);
  }

  void skip_line() {
    while (peek().kind != token_kind::line_end && peek().kind != token_kind::file_end)
      take();
  }

  void parse_class() {
    const token &opening = peek();
    skip_line();
    while (skip_separators(), peek().kind == token_kind::name) {
      if (!is_at_word("methods")) {
        skip_declarations();
        continue;
      }
      const token &methods = peek();
      skip_line();
      while (skip_separators(), !peek().is("end") && peek().kind != token_kind::file_end)
        peek().is("function") ? parse_function() : skip_line();
      close(methods);
    }
    close(opening);
  }

  void parse_signature(function &made) {
    if (accept("[")) {
      made.outputs = parse_names("]");
      expect("=");
    } else if (peek(1).is("=")) {
      made.outputs = {expect_name()};
      take();
    }
    do // a class may have `get.name` and `end`
      made.name = accept("end") ? "end" : expect_name();
    while (accept("."));
    if (accept("("))
      made.inputs = parse_names(")");
    else if (!is_at_separator() && peek().kind != token_kind::keyword && peek().kind != token_kind::file_end)
      complain_of_next("`(` or the end of the line");
    made.head_end = taken_end();
    while (skip_separators(), is_at_word("arguments") && (peek(1).kind == token_kind::line_end || peek(1).is("("))) {
      skip_declarations();
      made.head_end = taken_end();
    }
  }

  void parse_function() {
    const level inside(*this);
    const token &opening = take();
    const std::size_t index = functions_.size();
    if (index == most_functions)
      complain(opening.begin, "a file may have " + llvm::Twine(most_functions) + " functions");
    functions_.emplace_back();
    function made{.begin = opening.begin};
    parse_signature(made);
    made.body = parse_block();
    while (functions_end_ && peek().is("function")) {
      parse_function();
      std::ranges::move(parse_block(), std::back_inserter(made.body));
    }
    if (functions_end_)
      close(opening);

    made.variables.insert_range(made.inputs);
    made.variables.insert_range(made.outputs);
    for_each_statement(made.body, [&](const statement &each) {
      for (const expression &target : each.targets)
        made.variables.insert(target.root());
    });
    for (function &nested : llvm::drop_begin(functions_, index + 1)) {
      nested.variables.insert_range(made.variables.keys());
      nested.shares_variables = made.shares_variables = true;
    }
    functions_[index] = std::move(made);
  }

  block parse_block() {
    const level inside(*this);
    const auto ends_block = [](const token &next) {
      return next.kind == token_kind::file_end ||
             llvm::any_of(std::array{"end", "else", "elseif", "case", "otherwise", "catch", "function"},
                          [&](llvm::StringRef word) { return next.is(word); });
    };
    block body;
    while (skip_separators(), !ends_block(peek())) {
      body.push_back(parse_statement());
      if (body.back().arms.empty() && !is_at_separator() && !ends_block(peek()))
        complain_of_next("the end of the statement");
    }
    return body;
  }

  statement parse_statement() {
    const token &first = peek();
    statement made{.begin = first.begin};
    if (first.kind != token_kind::keyword) {
      parse_simple(made);
    } else if (accept("global") || accept("persistent")) {
      made.kind = action::declare;
      while (peek().kind == token_kind::name)
        made.targets.push_back(parse_postfix());
    } else if (accept("break") || accept("continue") || accept("return")) {
      made.kind = first.is("break") ? action::leave : first.is("continue") ? action::skip : action::finish;
    } else {
      parse_compound(made);
      close(first);
    }
    return made;
  }

  void parse_compound(statement &made) {
    if (accept("for") || accept("parfor")) {
      parse_count(made);
    } else if (accept("while")) {
      made.kind = action::repeat;
      add_arm(made, true);
    } else if (accept("if")) {
      made.kind = action::choose;
      do
        add_arm(made, true);
      while (accept("elseif"));
      if (accept("else"))
        add_arm(made, false);
    } else if (accept("switch")) {
      made.kind = action::choose;
      made.value = parse_expression();
      while (skip_separators(), accept("case"))
        add_arm(made, true);
      if (accept("otherwise") || made.arms.empty())
        add_arm(made, false);
    } else if (accept("try") || accept("spmd")) {
      parse_attempt(made);
    } else {
      complain_of_next("a statement");
    }
  }

  void add_arm(statement &made, bool has_condition) {
    arm added;
    if (has_condition)
      added.condition = parse_expression();
    added.body = parse_block();
    made.arms.push_back(std::move(added));
  }

  void parse_count(statement &made) {
    made.kind = action::count;
    const bool is_enclosed = accept("(");
    if (peek().kind != token_kind::name || !peek(1).is("="))
      complain_of_next("a name and `=`");
    made.targets.push_back(parse_postfix());
    expect("=");
    made.value = parse_expression();
    if (is_enclosed && accept(",")) // the number of workers
      parse_expression();
    if (is_enclosed)
      expect(")");
    add_arm(made, false);
  }

  void parse_attempt(statement &made) {
    made.kind = action::attempt;
    add_arm(made, false);
    if (!accept("catch"))
      return;
    if (peek().kind == token_kind::name && (peek(1).kind == token_kind::line_end || peek(1).is(";") || peek(1).is(",")))
      made.targets.push_back(parse_postfix());
    add_arm(made, false);
  }

  void parse_simple(statement &made) {
    expression first = parse_expression();
    if (peek().kind == token_kind::words) {
      take();
      made.kind = action::command;
    } else if (accept("=")) {
      add_targets(made, std::move(first));
      made.value = parse_expression();
      return;
    }
    made.value = std::move(first);
  }

  void add_targets(statement &made, expression left) {
    if (left.kind != form::matrix || left.parts.size() != 1) {
      made.targets.push_back(std::move(left));
    } else {
      for (expression &each : left.parts.front().parts) {
        const bool begins_with_ignored = each.kind == form::unary && each.text == "~"; // as in `[~ i]`
        if (begins_with_ignored)
          made.targets.push_back({form::ignored});
        made.targets.push_back(std::move(begins_with_ignored ? each.parts.front() : each));
      }
    }
    for (const expression &each : made.targets)
      if (each.kind != form::ignored && each.root().empty())
        complain(each.begin, "this cannot be assigned to");
  }

  bool functions_end_;
  program functions_;
};

} // namespace

llvm::Expected<program> parse(const script &code) {
  if (code.text.size() > most_bytes)
    return code.error(0, "this code is longer than " + llvm::Twine(most_bytes >> 20) + " MiB");
  llvm::Expected<std::vector<token>> tokens = tokens_of(code);
  if (!tokens)
    return tokens.takeError();
  parser with_ends(*tokens, true), without_ends(*tokens, false);
  for (parser *each : {&with_ends, &without_ends})
    if (program found = each->run(); !each->problem())
      return found;
  // The reading that goes wrong first is the wrong reading.
  const auto &[offset, message] =
      *(with_ends.problem()->offset > without_ends.problem()->offset ? with_ends : without_ends).problem();
  return code.error(offset, message);
}

} // namespace sheath::rewrite::model
