#include "rewrite/model/lexer.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace sheath::rewrite::model {
namespace {

const llvm::StringSet<> keywords{"break",  "case",       "catch",    "classdef", "continue", "else", "elseif",
                                 "end",    "for",        "function", "global",   "if",       "try",  "otherwise",
                                 "parfor", "persistent", "return",   "spmd",     "switch",   "while"};

constexpr llvm::StringLiteral long_symbols[] = {"==", "~=", "<=", ">=", "&&", "||", ".*", "./", ".\\", ".^", ".'"};
constexpr llvm::StringLiteral operator_letters = "+-*/\\^<>=~&|.:";
constexpr llvm::StringLiteral other_symbols = "()[]{},;@?'";
constexpr llvm::StringLiteral blanks = " \t\f\v";

bool is_word_letter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }
bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

class lexer {
public:
  explicit lexer(const script &code) : code_(code), rest_(code.text) { rest_.consume_front("\xEF\xBB\xBF"); }

  llvm::Expected<std::vector<token>> run() {
    while (!rest_.empty())
      if (llvm::Error error = advance())
        return error;
    if (!open_.empty())
      return code_.error(open_.back().offset, "this bracket is never closed");
    add(token_kind::file_end, 0);
    return std::move(tokens_);
  }

private:
  struct bracket {
    char letter;
    unsigned offset;
    bool lists_parameters; ///< of an anonymous function, whose body follows
  };

  unsigned offset() const { return code_.text.size() - rest_.size(); }
  char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }
  bool is_in_matrix() const { return !open_.empty() && open_.back().letter != '('; }
  llvm::StringRef line() const { return rest_.take_until(ends_line); }

  void skip_line() {
    rest_ = rest_.drop_until(ends_line);
    if (!rest_.consume_front("\r\n"))
      rest_ = rest_.substr(1);
  }

  void add(token_kind kind, std::size_t length, llvm::StringRef spelling = "") {
    const unsigned begin = offset();
    tokens_.push_back(
        {kind, spelling.empty() ? rest_.take_front(length) : spelling, begin, static_cast<unsigned>(begin + length)});
    rest_ = rest_.drop_front(length);
    const token &made = tokens_.back();
    follows_value_ = kind == token_kind::name || kind == token_kind::number || kind == token_kind::text ||
                     made.is("'") || made.is(".'");
    starts_statement_ = open_.empty() && (kind == token_kind::line_end || made.is(",") || made.is(";") ||
                                          made.is("else") || made.is("try") || made.is("otherwise"));
    follows_blank_ = starts_line_ = false;
  }

  llvm::Error advance() {
    const char first = rest_.front();
    if (blanks.contains(first)) {
      rest_ = rest_.ltrim(blanks);
      follows_blank_ = true;
    } else if (first == '%') {
      return skip_comment();
    } else if (rest_.starts_with("...")) {
      skip_line();
      follows_blank_ = starts_line_ = true;
    } else if (ends_line(first)) {
      if (!open_.empty() && !is_in_matrix())
        return code_.error(open_.back().offset, "this parenthesis is not closed on its line; continue it with `...`");
      add(is_in_matrix() ? token_kind::symbol : token_kind::line_end, rest_.starts_with("\r\n") ? 2 : 1, ";");
      starts_line_ = true;
    } else {
      if (is_in_matrix() && follows_value_ && follows_blank_ && starts_element())
        add(token_kind::symbol, 0, ",");
      return read_token();
    }
    return llvm::Error::success();
  }

  /// A line that is only a comment ends nothing, so it may stand between continued lines.
  llvm::Error skip_comment() {
    const unsigned begin = offset();
    if (!starts_line_) {
      rest_ = rest_.drop_until(ends_line);
      return llvm::Error::success();
    }
    int depth = 0;
    do {
      if (rest_.empty())
        return code_.error(begin, "this block comment is never closed");
      const llvm::StringRef alone = line().trim(blanks);
      depth += alone == "%{" ? 1 : alone == "%}" && depth > 0 ? -1 : 0;
      skip_line();
    } while (depth > 0);
    return llvm::Error::success();
  }

  /// In a matrix, `a -b` is two elements and `a - b` is one.
  bool starts_element() const {
    const char first = at(0), second = at(1);
    if (first == '+' || first == '-')
      return !blanks.contains(second) && !rest_.substr(1).starts_with("...");
    return is_word_letter(first) || llvm::StringRef("([{'\"@?").contains(first) || (first == '~' && second != '=') ||
           (first == '.' && llvm::isDigit(second));
  }

  llvm::Error read_token() {
    const char first = rest_.front();
    if (llvm::isAlpha(first))
      return read_word();
    if (first == '"' || (first == '\'' && !follows_value_))
      return read_text();
    if (llvm::isDigit(first) || (first == '.' && llvm::isDigit(at(1)))) {
      add(token_kind::number, number_length());
    } else if (first == '!' && starts_statement_) {
      add(token_kind::name, 1, "system");
      add(token_kind::words, line().size());
    } else if (llvm::is_contained(long_symbols, rest_.take_front(2))) {
      add(token_kind::symbol, 2);
    } else if (operator_letters.contains(first) || other_symbols.contains(first)) {
      return read_symbol();
    } else {
      return code_.error(offset(), llvm::isPrint(first) ? "`" + llvm::Twine(first) + "` is not part of MATLAB"
                                                        : "this byte is allowed only in comments and text; if the file "
                                                          "is UTF-16, save it as UTF-8");
    }
    return llvm::Error::success();
  }

  llvm::Error read_symbol() {
    const char letter = rest_.front();
    bool closes_value = false;
    if (llvm::StringRef("([{").contains(letter)) {
      open_.push_back({letter, offset(), !tokens_.empty() && tokens_.back().is("@")});
    } else if (const std::size_t which = llvm::StringRef(")]}").find(letter); which != llvm::StringRef::npos) {
      if (open_.empty() || open_.back().letter != "([{"[which])
        return code_.error(offset(), "this `" + llvm::Twine(letter) + "` closes nothing");
      closes_value = !open_.back().lists_parameters;
      open_.pop_back();
    }
    add(token_kind::symbol, 1);
    follows_value_ |= closes_value;
    return llvm::Error::success();
  }

  std::size_t number_length() const {
    const auto after_digits = [&](std::size_t from) {
      return from + rest_.substr(from).take_while(llvm::isDigit).size();
    };
    if (rest_.starts_with_insensitive("0x") || rest_.starts_with_insensitive("0b"))
      return rest_.take_while(llvm::isAlnum).size();
    std::size_t length = after_digits(0);
    if (at(length) == '.' && !llvm::StringRef("*/\\^'").contains(at(length + 1)) &&
        !rest_.substr(length).starts_with("..."))
      length = after_digits(length + 1);
    const std::size_t exponent = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
    if (llvm::StringRef("eEdD").contains(at(length)) && llvm::isDigit(at(exponent)))
      length = after_digits(exponent);
    return length + (llvm::StringRef("ijIJ").contains(at(length)) && !is_word_letter(at(length + 1)) ? 1 : 0);
  }

  /// Of the text that begins at `from`, with its quotes. Zero if it does not end on its line.
  std::size_t text_length(std::size_t from) const {
    for (std::size_t index = from + 1; index < rest_.size() && !ends_line(rest_[index]); ++index) {
      if (rest_[index] != rest_[from])
        continue;
      if (at(++index) != rest_[from]) // a doubled quote stands for one
        return index - from;
    }
    return 0;
  }

  llvm::Error read_text() {
    if (text_length(0) == 0)
      return code_.error(offset(), "this text has no closing quote");
    add(token_kind::text, text_length(0));
    return llvm::Error::success();
  }

  llvm::Error read_word() {
    const llvm::StringRef word = rest_.take_while(is_word_letter);
    const bool is_field = !tokens_.empty() && tokens_.back().is(".");
    const bool is_keyword = keywords.contains(word) && !is_field && open_.empty();
    const bool is_first = starts_statement_;
    add(is_keyword ? token_kind::keyword : token_kind::name, word.size());
    if (is_keyword) {
      is_class_ |= word == "classdef";
      declares_ &= word != "end";
    } else if (is_first && !declares_) {
      const char next = rest_.ltrim(blanks).empty() ? '\0' : rest_.ltrim(blanks).front();
      const bool opens_block = word == "arguments" || (is_class_ && word == "properties");
      declares_ = opens_block && (ends_line(next) || next == '%' || next == '(');
      if (!declares_ && is_command())
        return read_command();
    }
    return llvm::Error::success();
  }

  /// After the first name of a statement: `a -b` and `a b` are commands, `a - b`, `a = b` and `a (b)` are not.
  bool is_command() const {
    const llvm::StringRef next = rest_.ltrim(blanks);
    if (next.size() == rest_.size() || next.empty() || next.starts_with("...") ||
        llvm::StringRef("(,;%\r\n").contains(next.front()) || (next.starts_with("=") && !next.starts_with("==")))
      return false;
    const llvm::StringRef after = next.ltrim(operator_letters);
    return after.size() == next.size() || after.empty() || !blanks.contains(after.front());
  }

  llvm::Error read_command() {
    std::size_t length = 0;
    for (int depth = 0; length < rest_.size(); ++length) {
      const char letter = rest_[length];
      if (ends_line(letter) || letter == '%' || (depth <= 0 && (letter == ',' || letter == ';')))
        break;
      if (rest_.substr(length).starts_with("...")) {
        length += rest_.substr(length).take_until(ends_line).size();
        length += rest_.substr(length).starts_with("\r\n") ? 1 : 0;
      } else if (letter == '\'' && depth <= 0) {
        if (text_length(length) == 0)
          return code_.error(offset() + length, "this text has no closing quote");
        length += text_length(length) - 1;
      }
      depth += llvm::StringRef("([{").contains(letter) ? 1 : llvm::StringRef(")]}").contains(letter) ? -1 : 0;
    }
    add(token_kind::words, std::min(length, rest_.size()));
    return llvm::Error::success();
  }

  const script &code_;
  llvm::StringRef rest_;
  std::vector<token> tokens_;
  std::vector<bracket> open_;
  bool follows_value_ = false; ///< so a quote is a transpose
  bool follows_blank_ = false;
  bool starts_statement_ = true;
  bool starts_line_ = true;
  bool is_class_ = false;
  bool declares_ = false; ///< in a block of declarations, where `x double` is no command
};

} // namespace

report::finding script::finding(llvm::StringRef rule, report::severity level, unsigned offset,
                                const llvm::Twine &message) const {
  if (line_starts.empty()) {
    line_starts.push_back(0);
    for (unsigned at = 0; at < text.size(); ++at)
      if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
        line_starts.push_back(at + 1);
  }
  const auto line = static_cast<unsigned>(llvm::upper_bound(line_starts, offset) - line_starts.begin());
  return {("model." + rule).str(), level, (block.empty() ? "" : "block '" + block + "': ") + message.str(),
          report::location{file, line, offset - line_starts[line - 1] + 1}};
}

llvm::Error script::error(unsigned offset, const llvm::Twine &message) const {
  return report::failure({finding("syntax", report::severity::refused, offset, message)});
}

llvm::Expected<std::vector<token>> tokens_of(const script &code) { return lexer(code).run(); }

} // namespace sheath::rewrite::model
