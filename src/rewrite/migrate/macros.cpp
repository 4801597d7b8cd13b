#include "rewrite/migrate/macros.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

constexpr unsigned deepest_nesting = 16;
constexpr std::size_t most_words = 100'000;

/// A token, with the blanks before it.
struct word {
  std::string text{};
  std::string gap{};

  bool operator==(llvm::StringRef other) const { return text == other; }
};
using words = std::vector<word>;

struct definition {
  std::optional<std::vector<std::string>> parameters{}; ///< none without parentheses
  bool is_variadic = false;
  words body{};
};

/// The tokens from `first` up to `end`. A continued line of a macro becomes a line.
words words_of(const token_list &tokens, llvm::StringRef text, std::size_t first, std::size_t end) {
  words all;
  for (std::size_t i = first; i < end; ++i) {
    const llvm::StringRef between = i == first ? "" : text.slice(tokens[i - 1].end(), tokens[i].begin);
    const llvm::StringRef indentation = between.rsplit('\n').second;
    const bool starts_line = between.contains('\n') && indentation.trim().empty();
    all.push_back({tokens[i].text.str(), starts_line ? "\n" + indentation.str() : between.empty() ? "" : " "});
  }
  return all;
}

definition definition_at(const token_list &tokens, llvm::StringRef text, std::size_t name) {
  definition found;
  std::size_t first = name + 1, end = first;
  if (tokens[first] == "(" && tokens[first].begin == tokens[name].end()) {
    const std::size_t close = tokens.closing(first).value_or(first);
    found.parameters.emplace();
    for (const token_range each : tokens.split(first, close))
      found.parameters->push_back(tokens[each.first] == "..." ? "__VA_ARGS__" : tokens[each.first].text.str());
    found.is_variadic = tokens[close - 1] == "...";
    first = end = close + 1;
  }
  while (tokens[end].directive == tokens[name].directive)
    ++end;
  found.body = words_of(tokens, text, first, end);
  return found;
}

bool would_merge(char left, char right) {
  const auto both = [&](auto is_of_kind) { return is_of_kind(left) && is_of_kind(right); };
  return both([](char c) { return llvm::isAlnum(c) || c == '_'; }) ||
         (both([](char c) { return llvm::StringRef("+-*/%&|^<>=!:.").contains(c); }) && (left != '*' || right == '='));
}

std::string text_of(llvm::ArrayRef<word> all) {
  std::string text;
  for (const word &each : all)
    text += (text.empty()                                                      ? ""
             : each.gap.empty() && would_merge(text.back(), each.text.front()) ? " "
                                                                               : each.gap) +
            each.text;
  return text;
}

word quoted(llvm::ArrayRef<word> argument) {
  std::string text;
  for (const word &each : argument) {
    text += text.empty() || each.gap.empty() ? "" : " ";
    for (const char c : each.text)
      text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return {'"' + text + '"'};
}

/// Takes the parenthesised arguments of a macro off the front of `rest`.
std::optional<std::vector<words>> take_arguments(llvm::ArrayRef<word> &rest, const definition &macro) {
  std::vector<words> arguments(1);
  const std::size_t count = macro.parameters->size();
  for (std::size_t i = 1, depth = 0; i < rest.size() && rest.front() == "("; ++i) {
    if (rest[i] == ")" && depth-- == 0) {
      rest = rest.drop_front(i + 1);
      arguments.resize(std::max(count, arguments.size()));
      return arguments;
    }
    depth += rest[i] == "(" ? 1 : 0;
    if (rest[i] == "," && depth == 0 && !(macro.is_variadic && arguments.size() == count))
      arguments.emplace_back();
    else
      arguments.back().push_back(rest[i]);
  }
  return std::nullopt;
}

/// The body with its parameters replaced, and with `#` and `##` done.
words substituted(const definition &macro, llvm::ArrayRef<words> arguments) {
  const auto argument_for = [&](const word &name) -> const words * {
    const std::size_t index =
        macro.parameters ? llvm::find(*macro.parameters, name.text) - macro.parameters->begin() : 0;
    return macro.parameters && index < macro.parameters->size() ? &arguments[index] : nullptr;
  };
  words all;
  bool was_empty = true;
  for (llvm::ArrayRef<word> rest = macro.body; !rest.empty();) {
    const bool pastes = rest.size() > 1 && rest.front() == "##";
    const word &next = (rest = rest.drop_front(pastes ? 1 : 0)).consume_front();
    const words *argument = argument_for(next);
    words part = argument != nullptr ? *argument : words{next};
    if (next == "#" && !rest.empty() && argument_for(rest.front()) != nullptr)
      part = {quoted(*argument_for(rest.consume_front()))};
    if (!part.empty())
      part.front().gap = next.gap;
    const bool has_left = pastes && !was_empty, follows_comma = has_left && all.back() == ",";
    if (follows_comma && part.empty())
      all.pop_back();
    was_empty = part.empty() && (!has_left || follows_comma);
    const bool joins = has_left && !follows_comma && !part.empty();
    if (joins)
      all.back().text += part.front().text;
    all.insert(all.end(), part.begin() + (joins ? 1 : 0), part.end());
  }
  return all;
}

class macro_writer {
public:
  macro_writer(const tree &program, const facts &known, std::set<std::string> names) : wanted_(std::move(names)) {
    for (const auto &[path, each] : program.files) {
      const token_list tokens(each.text);
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].directive == 0 || !known.is_active({path, tokens[i].begin}))
          continue;
        if (tokens.matches(i, "# undef") ||
            (tokens.matches(i, "# define") && macros_.contains(tokens[i + 2].text.str())))
          unclear_.insert(tokens[i + 2].text.str());
        if (tokens.matches(i, "# define"))
          macros_.try_emplace(tokens[i + 2].text.str(), definition_at(tokens, each.text, i + 2));
      }
    }
    add_users(wanted_);
    add_users(pasting_);
  }

  const definition *wanted(llvm::StringRef name) const {
    const auto found = wanted_.contains(name.str()) ? macros_.find(name.str()) : macros_.end();
    return found == macros_.end() || unclear_.contains(found->first) ? nullptr : &found->second;
  }

  /// False where the result could mean something else than the preprocessor's.
  bool write_out(llvm::ArrayRef<word> rest, words &all, unsigned depth = 0) const {
    while (!rest.empty()) {
      const word &name = rest.consume_front();
      const definition *macro = wanted(name.text);
      std::optional<std::vector<words>> arguments = std::vector<words>();
      if (macro != nullptr && macro->parameters)
        arguments = take_arguments(rest, *macro);
      if (macro == nullptr || !arguments) {
        all.push_back(name);
        continue;
      }
      const std::size_t first = all.size();
      if (depth == deepest_nesting || first > most_words || !is_safe(name.text, *macro, *arguments) ||
          !write_out(substituted(*macro, *arguments), all, depth + 1))
        return false;
      if (first < all.size())
        all[first].gap = name.gap;
    }
    return true;
  }

private:
  static bool mentions(llvm::ArrayRef<word> text, const std::set<std::string> &names) {
    return llvm::any_of(text, [&](const word &each) { return names.contains(each.text); });
  }

  void add_users(std::set<std::string> &names) const {
    for (std::size_t before = 0; std::exchange(before, names.size()) != names.size();)
      for (const auto &[name, macro] : macros_)
        if (mentions(macro.body, names))
          names.insert(name);
  }

  /// The preprocessor expands an argument before it hands that on to another macro, which shows if the other pastes it.
  bool is_safe(const std::string &name, const definition &macro, llvm::ArrayRef<words> arguments) const {
    const auto is_macro = [&](const word &each) { return macros_.contains(each.text) || each.text.starts_with("__"); };
    const auto is_paster = [&](const word &each) {
      return macros_.contains(each.text) && pasting_.contains(each.text);
    };
    const auto has_macro_at_edge = [&](const words &each) {
      return !each.empty() && (is_macro(each.front()) || is_macro(each.back()) || each.back() == ")");
    };
    return !mentions(macro.body, {name, "__VA_OPT__"}) &&
           !(llvm::any_of(macro.body, is_paster) && llvm::any_of(arguments, has_macro_at_edge));
  }

  std::map<std::string, definition> macros_;
  std::set<std::string> wanted_, unclear_, pasting_{"##"};
};

} // namespace

std::vector<edit> write_out_macros(const tree &program, const facts &known, std::set<std::string> names) {
  const macro_writer writer(program, known, std::move(names));
  std::vector<edit> edits;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    for (std::size_t first = 0; first < tokens.size(); ++first) {
      const definition *macro = tokens[first].directive == 0 ? writer.wanted(tokens[first].text) : nullptr;
      if (macro == nullptr || !known.is_active({path, tokens[first].begin}) ||
          (macro->parameters && tokens[first + 1] != "("))
        continue;
      const std::size_t last = macro->parameters ? tokens.closing(first + 1).value_or(first) : first;
      const auto is_directive = [](const token &one) { return one.directive != 0; };
      words result;
      if (std::any_of(tokens.begin() + first, tokens.begin() + last, is_directive) ||
          !writer.write_out(words_of(tokens, each.text, first, last + 1), result))
        continue;
      const span use{path, tokens[first].begin, tokens[last].end()};
      std::string text = text_of(result);
      if (text.empty() || (use.begin > 0 && would_merge(each.text[use.begin - 1], text.front())))
        text.insert(0, " ");
      text += would_merge(text.back(), each.text[use.end]) ? " " : "";
      edits.push_back({use, {std::move(text)}, "the macro holds part of what has to change, so it is written out"});
      first = last;
    }
  }
  return edits;
}

} // namespace sheath::rewrite::migrate
