#include "rules/syntax/words.hpp"

#include <clang/Lex/Lexer.h>

namespace sheath::rules {

std::vector<word> words_of(llvm::StringRef text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  std::vector<word> words;
  std::size_t counted = 0, line_start = 0;
  unsigned line = 1;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const std::size_t begin = lexer.getBufferLocation() - token.getLength() - text.begin();
    for (; counted < begin; ++counted)
      if (text[counted] == '\n') {
        ++line;
        line_start = counted + 1;
      }
    words.push_back({text.substr(begin, token.getLength()), line, static_cast<unsigned>(begin - line_start + 1)});
  }
  return words;
}

} // namespace sheath::rules
