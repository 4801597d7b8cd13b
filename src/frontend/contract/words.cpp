#include "frontend/contract/words.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::frontend::contract {
namespace {

constexpr std::size_t opener_length = 3;

// Each comes before any that is a prefix of it.
constexpr llvm::StringRef operators[] = {"<==>", "==>", "<<=", ">>=", "**", "..", "->", "++", "--",
                                         "<<",   ">>",  "<=",  ">=",  "==", "!=", "&&", "||", "+=",
                                         "-=",   "*=",  "/=",  "%=",  "&=", "|=", "^=", "::"};

constexpr llvm::StringRef escapes[] = {
    "\\forall*",        "\\forall", "\\exists",         "\\let",     "\\old",
    "\\result",         "\\gtid",   "\\ltid",           "\\pointer", "\\pointer_index",
    "\\pointer_length", "\\array",  "\\shared_mem_size"};

constexpr llvm::StringRef keywords[] = {
    "requires",        "ensures",        "context", "context_everywhere", "loop_invariant", "kernel_invariant",
    "kernel_requires", "kernel_ensures", "assert",  "kernel_context",     "assume",         "ghost",
    "given",           "yields",         "pure",    "decreases",          "real_arithmetic"};

bool is_name_part(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }

std::size_t number_length(llvm::StringRef rest) {
  std::size_t length = 1;
  const auto goes_on = [&](char c) {
    if (c == '+' || c == '-')
      return llvm::toLower(rest[length - 1]) == (rest.starts_with_insensitive("0x") ? 'p' : 'e');
    return is_name_part(c) || c == '\'' || (c == '.' && !rest.substr(length).starts_with(".."));
  };
  while (length < rest.size() && goes_on(rest[length]))
    ++length;
  return length;
}

/// In `1\n`, the backslash divides.
std::size_t escape_length(llvm::StringRef rest) {
  const llvm::StringRef name = rest.take_front(1 + rest.drop_front().take_while(is_name_part).size());
  if (llvm::is_contained(escapes, rest.take_front(name.size() + 1)))
    return std::min(name.size() + 1, rest.size());
  return llvm::is_contained(escapes, name) ? name.size() : 1;
}

std::size_t token_length(llvm::StringRef rest) {
  if (llvm::isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && llvm::isDigit(rest[1])))
    return number_length(rest);
  if (is_name_part(rest[0]))
    return rest.take_while(is_name_part).size();
  if (rest[0] == '\\')
    return escape_length(rest);
  if (const std::size_t end = rest.take_front(8).find('\'', rest.starts_with("'\\") ? 3 : 2);
      rest[0] == '\'' && end != llvm::StringRef::npos)
    return end + 1;
  const auto *found = llvm::find_if(operators, [&](llvm::StringRef each) { return rest.starts_with(each); });
  return found == std::end(operators) ? 1 : found->size();
}

/// The length of a trigger's opening, with its number if it has one, as in `{:1:`.
std::size_t trigger_length(llvm::StringRef rest) {
  const std::size_t end = rest.find_first_not_of("<0123456789", 2);
  return end != llvm::StringRef::npos && rest[end] == ':' ? end + 1 : 2;
}

/// A no-break space, which comes with text from a slide or a web page, becomes plain ones.
std::string inside_of(llvm::StringRef comment) {
  std::string text = comment.drop_front(opener_length).drop_back(comment[1] == '*' ? 2 : 0).str();
  for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;)
    text.replace(at, 2, "  ");
  return text;
}

/// Frama-C's contracts look alike, but have words that VerCors' lack.
bool is_acsl(words all) {
  return llvm::any_of(llvm::seq(all.size() - 1), [&](std::size_t index) {
    return (all[index] == "\\" && all[index + 1].is_any({"valid", "valid_read", "separated", "nothing"})) ||
           (all[index] == "assigns" && (index == 0 || all[index - 1].is_any({";", "loop"})));
  });
}

} // namespace

bool word::is_name() const { return !text.empty() && is_name_part(text[0]) && !llvm::isDigit(text[0]); }

bool word::assigns() const {
  return is_any({"=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}

void complaint::at(unsigned offset, const llvm::Twine &message) {
  if (!first)
    first = {message.str(), offset};
}

bool is_contract(llvm::StringRef comment) {
  if (comment.size() < 5 || comment[2] != '@')
    return false;
  code read;
  read_comment(comment, 0, read);
  if (read.empty() || is_acsl(read))
    return false;
  const std::string inside = inside_of(comment);
  const llvm::StringRef first = read[0].text;
  const bool is_spaced = llvm::isSpace(inside[0]), has_end = comment.contains(';');
  if (llvm::is_contained(keywords, first))
    return is_spaced || has_end || first == "pure";
  const auto is_near = [&](llvm::StringRef keyword) { return keyword.edit_distance(first) <= keyword.size() / 4; };
  return is_spaced && has_end && (comment.ends_with("@*/") || llvm::any_of(keywords, is_near));
}

void read_comment(llvm::StringRef comment, unsigned offset, code &read) {
  const std::string inside = inside_of(comment);
  for (llvm::StringRef rest = inside; !(rest = rest.ltrim(" \t\r\n\f\v@")).empty();) {
    const unsigned here = offset + opener_length + (rest.data() - inside.data());
    if (rest.starts_with("//")) {
      rest = rest.drop_until([](char c) { return c == '\n' || c == '\r'; });
    } else if (rest.starts_with("/*")) {
      rest = rest.split("*/").second;
    } else if (rest.starts_with("{:") || rest.starts_with(":}")) {
      read.push_back({rest[0] == '{' ? "(" : ")", here});
      rest = rest.drop_front(rest[0] == '{' ? trigger_length(rest) : 2);
    } else {
      read.push_back({rest.take_front(token_length(rest)).str(), here});
      rest = rest.drop_front(read.back().text.size());
    }
  }
}

std::size_t closing(words all, std::size_t open) {
  for (int depth = 0; open < all.size(); ++open) {
    depth += int{all[open].opens()} - int{all[open].closes()};
    if (depth == 0)
      break;
  }
  return open;
}

llvm::SmallVector<std::size_t> find_outside(words all, llvm::ArrayRef<llvm::StringRef> texts) {
  llvm::SmallVector<std::size_t> found;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index].is_any(texts))
      found.push_back(index);
    if (all[index].opens())
      index = closing(all, index);
  }
  return found;
}

llvm::SmallVector<words> split(words all, llvm::StringRef separator) {
  llvm::SmallVector<words> parts;
  std::size_t start = 0;
  for (const std::size_t end : find_outside(all, separator)) {
    parts.push_back(all.slice(start, end - start));
    start = end + 1;
  }
  parts.push_back(all.drop_front(start));
  return parts;
}

code filled(llvm::StringRef pattern, unsigned offset, llvm::ArrayRef<words> parts) {
  code result;
  while (!pattern.empty()) {
    const auto [own, rest] = pattern.split('$');
    if (!own.empty())
      result.push_back({own.str(), offset});
    if (!rest.empty())
      llvm::append_range(result, parts[rest[0] - '0']);
    pattern = rest.substr(1);
  }
  return result;
}

} // namespace sheath::frontend::contract
