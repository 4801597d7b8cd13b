// MATLAB's syntax trees. They point into the text of their script.
#pragma once

#include "rewrite/model/lexer.hpp"

#include <llvm/ADT/StringSet.h>

#include <optional>

namespace sheath::rewrite::model {

enum class form {
  number,
  text,
  name,    ///< a variable, a function, or `end` in a subscript
  colon,   ///< alone, as a subscript
  ignored, ///< `~` among the targets of an assignment
  unary,   ///< `text` is the operator, which may be a transpose
  binary,  ///< `text` is the operator
  range,   ///< first, last, and the step if there is one
  index,   ///< what is indexed or called, and then what is in the parentheses
  cell_index,
  field,  ///< what has the field named `text`, and the expression for the name if `text` is empty
  matrix, ///< its rows
  cell,   ///< its rows
  row,    ///< its elements
  lambda, ///< its body
  handle, ///< to the function or class named `text`
};

struct expression {
  form kind = form::ignored;
  llvm::StringRef text{};
  std::vector<expression> parts{};
  unsigned begin = 0;
  unsigned end = 0;
  unsigned height = 1;

  bool is_name(llvm::StringRef name) const { return kind == form::name && text == name; }
  /// Of an index: what is in the parentheses. Of anything else: nothing.
  llvm::ArrayRef<expression> arguments() const;
  /// The name at the start of a chain of indices and fields, or else nothing.
  llvm::StringRef root() const;
  /// Such as `coder.inline`, for a name with fields, or a call of one. Otherwise empty.
  std::string dotted_name() const;
  /// Whether it is `[]` or `''`, which delete what they are assigned to.
  bool is_empty_literal() const;
};

enum class action {
  evaluate, ///< `value`, and assign it to `targets` if there are any
  command,  ///< `value` is its name
  declare,  ///< `targets` are global or persistent
  choose,   ///< `if`; or `switch` on `value`
  count,    ///< `for` or `parfor`: the target takes each column of `value`
  repeat,   ///< `while`
  attempt,  ///< `try`, with the target that `catch` names; or `spmd`
  leave,    ///< `break`
  skip,     ///< `continue`
  finish,   ///< `return`
};

struct statement;
using block = std::vector<statement>;

struct arm {
  std::optional<expression> condition{};
  block body;
};

struct statement {
  action kind = action::evaluate;
  std::vector<expression> targets{};
  std::optional<expression> value{};
  std::vector<arm> arms{}; ///< a loop has one
  unsigned begin = 0;
};

struct function {
  llvm::StringRef name{};
  std::vector<llvm::StringRef> inputs{}, outputs{};
  block body{};
  unsigned begin = 0;
  unsigned head_end = 0;         ///< of its signature, or of its last `arguments` block
  llvm::StringSet<> variables{}; ///< its own, and those of the functions that it is nested in
  bool shares_variables = false; ///< it is nested, or has nested functions
};

/// The functions of a script, nested ones too, in the order in which they begin.
using program = std::vector<function>;

/// Fails at the first error, and on a script that has statements outside any function.
llvm::Expected<program> parse(const script &code);

/// Each visits a part before what is in it.
void for_each_part(const expression &whole, llvm::function_ref<void(const expression &)> visit);
void for_each_statement(const block &body, llvm::function_ref<void(const statement &)> visit);
void for_each_expression(const block &body, llvm::function_ref<void(const expression &)> visit);

/// The function of the file with a name, or null.
const function *function_named(const program &all, llvm::StringRef name);

/// The name of the function that an expression calls, or nothing if it is a variable's or the file defines it.
llvm::StringRef builtin_called(const expression &call, const function &caller, const program &all);

} // namespace sheath::rewrite::model
