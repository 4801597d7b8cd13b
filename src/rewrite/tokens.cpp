#include "rewrite/tokens.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite {

token_list::token_list(const std::string &text) : text_(text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
  language.LineComment = language.RawStringLiterals = language.CUDA = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);

  unsigned directives = 0;
  bool in_directive = false;
  bool starts_line = false;
  clang::Token next;
  for (lexer.LexFromRawLexer(next); next.isNot(clang::tok::eof); lexer.LexFromRawLexer(next)) {
    llvm::StringRef spelling(lexer.getBufferLocation() - next.getLength(), next.getLength());
    while (spelling.consume_front("\\\n") || spelling.consume_front("\\\r\n")) {
    }
    token found{spelling, static_cast<unsigned>(spelling.data() - text.data())};
    starts_line |= next.isAtStartOfLine();
    if (next.is(clang::tok::comment)) {
      comments_.push_back(found);
      continue;
    }
    if (std::exchange(starts_line, false)) {
      in_directive = next.is(clang::tok::hash);
      directives += in_directive ? 1 : 0;
    }
    found.directive = in_directive ? directives : 0;
    found.is_word = next.is(clang::tok::raw_identifier);
    tokens_.push_back(found);
  }
}

const token &token_list::operator[](std::size_t index) const {
  static const token none;
  return index < tokens_.size() ? tokens_[index] : none;
}

std::size_t token_list::at(unsigned offset) const {
  return llvm::partition_point(tokens_, [&](const token &each) { return each.begin < offset; }) - tokens_.begin();
}

std::optional<std::size_t> token_list::partner(std::size_t bracket, int step) const {
  const unsigned directive = (*this)[bracket].directive;
  int depth = 0;
  for (std::size_t i = bracket; i < size(); i += step) {
    const token &each = tokens_[i];
    if (each.directive != directive && directive != 0)
      break;
    if (each.directive != directive)
      continue;
    depth += (each == "(" || each == "[" || each == "{" ? 1 : 0) - (each == ")" || each == "]" || each == "}" ? 1 : 0);
    if (depth == 0)
      return i == bracket ? std::nullopt : std::optional(i);
  }
  return std::nullopt;
}

std::optional<std::size_t> token_list::closing(std::size_t open) const { return partner(open, 1); }
std::optional<std::size_t> token_list::opening(std::size_t close) const { return partner(close, -1); }

std::vector<token_range> token_list::split(std::size_t open, std::size_t close,
                                           llvm::function_ref<bool(std::size_t)> is_inner) const {
  std::vector<token_range> parts;
  std::size_t first = open + 1;
  for (std::size_t i = first; i < close; ++i) {
    if (tokens_[i] == "(" || tokens_[i] == "[" || tokens_[i] == "{") {
      i = closing(i).value_or(i);
    } else if (tokens_[i] == "," && !(is_inner && is_inner(i))) {
      parts.push_back({first, i - 1});
      first = i + 1;
    }
  }
  if (first < close)
    parts.push_back({first, close - 1});
  return parts;
}

bool token_list::matches(std::size_t index, llvm::StringRef words) const {
  return llvm::all_of(llvm::split(words, ' '), [&](llvm::StringRef word) { return (*this)[index++] == word; });
}

bool token_list::is_statement(std::size_t first, std::size_t last) const {
  const token &before = (*this)[first - 1];
  const bool after_directive = before.directive != 0 && (*this)[first].directive == 0;
  return (*this)[last + 1] == ";" &&
         (after_directive || before == "else" || llvm::StringRef(";{})").contains(before.text));
}

std::vector<include_line> token_list::includes() const {
  std::vector<include_line> lines;
  for (std::size_t i = 0; i + 2 < size(); ++i) {
    if (tokens_[i].directive == 0 || !matches(i, "# include"))
      continue;
    const unsigned open = tokens_[i + 2].begin;
    const bool quoted = text_[open] == '"';
    const std::size_t close = text_.find_first_of(quoted ? "\"\n" : ">\n", open + 1);
    if ((quoted || text_[open] == '<') && close != llvm::StringRef::npos && text_[close] != '\n')
      lines.push_back({text_.slice(open + 1, close).str(), quoted, tokens_[i].begin, static_cast<unsigned>(close + 1)});
  }
  return lines;
}

} // namespace sheath::rewrite
