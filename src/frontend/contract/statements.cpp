#include "frontend/contract/statements.hpp"

namespace sheath::frontend::contract {
namespace {

constexpr std::size_t most_words = 4000;
constexpr std::size_t deepest_nesting = 40;
constexpr std::size_t most_prefixes = 200;

constexpr llvm::StringRef clause_keywords[] = {
    "requires",        "ensures",        "context",        "context_everywhere", "loop_invariant", "kernel_invariant",
    "kernel_requires", "kernel_ensures", "kernel_context", "decreases",          "real_arithmetic"};
/// What unary operators and casts are made of. Clang's parser recurses for each, without a limit.
constexpr llvm::StringRef prefix_words[] = {"!",   "~",      "-",        "+",     "*",     "&",    "--",
                                            "++",  "sizeof", "(",        ")",     "bool",  "char", "short",
                                            "int", "long",   "unsigned", "float", "double"};
constexpr llvm::StringRef other_keywords[] = {"assert", "assume", "ghost", "given", "yields", "pure", "resource"};
constexpr llvm::StringRef unsupported[] = {"axiom", "adt",    "model", "fold",   "unfold",        "inhale",  "exhale",
                                           "label", "refute", "with",  "then",   "modifies",      "signals", "package",
                                           "apply", "send",   "recv",  "atomic", "lock_invariant"};

class statement_reader {
public:
  statement_reader(words all, complaint &wrong) : rest_(all), wrong_(wrong) {}

  std::vector<statement> read() {
    std::vector<statement> found;
    while (!rest_.empty() && !wrong_.first) {
      const word keyword = rest_.consume_front();
      if (keyword.is_any({"inline", "static"}) || (keyword == "pure" && rest_.empty())) // these modify a function
        continue;
      if (keyword.is_any(unsupported))
        wrong_.at(keyword.offset, "'" + keyword.text + "' is not supported in contracts");
      else if (!keyword.is_any(clause_keywords) && !keyword.is_any(other_keywords))
        wrong_.at(keyword.offset,
                  "expected a clause such as 'requires', 'ensures' or 'loop_invariant', not '" + keyword.text + "'");
      else
        found.push_back(read_after(keyword));
    }
    return found;
  }

private:
  statement read_after(const word &keyword) {
    const bool is_mapping = keyword.is_any({"given", "yields"}) && !rest_.empty() && rest_[0] == "{";
    const std::size_t length = length_of(keyword, is_mapping || keyword == "ghost");
    if (wrong_.first)
      return {};
    statement made{keyword, rest_.take_front(length).vec(), rest_[length - 1].offset};
    rest_ = rest_.drop_front(length);
    if (!is_mapping && keyword != "ghost")
      made.body.pop_back();
    if (keyword == "resource") {
      made.keyword.text = "pure";
      made.body.insert(made.body.begin(), {"bool", keyword.offset});
    }
    return made;
  }

  /// The number of words up to and including the statement's last.
  std::size_t length_of(const word &keyword, bool may_end_in_brace) {
    std::vector<const word *> open;
    std::size_t prefixes = 0;
    for (const auto [index, each] : llvm::enumerate(rest_.take_front(most_words))) {
      if (each.is_any(clause_keywords) && open.empty() && index > 0)
        return expected_end(rest_[index - 1]);
      follow_brackets(each, open);
      prefixes = each.is_any(prefix_words) ? prefixes + 1 : 0;
      if (prefixes > most_prefixes)
        wrong_.at(each.offset, "too many unary operators and casts follow each other here");
      const bool goes_on = keyword == "ghost" && index + 1 < rest_.size() && rest_[index + 1] == "else";
      if (open.empty() && !goes_on && (each == ";" || (each == "}" && may_end_in_brace)))
        return index + 1;
    }
    if (rest_.size() > most_words)
      wrong_.at(keyword.offset, "this clause has more than " + llvm::Twine(most_words) + " tokens; split it");
    if (!open.empty())
      wrong_.at(open.back()->offset, "this '" + open.back()->text + "' is not closed");
    return expected_end(rest_.empty() ? keyword : rest_.back());
  }

  void follow_brackets(const word &each, std::vector<const word *> &open) {
    if (each.opens())
      open.push_back(&each);
    if (open.size() > deepest_nesting)
      wrong_.at(each.offset, "brackets are nested more than " + llvm::Twine(deepest_nesting) + " deep here");
    if (!each.closes())
      return;
    if (open.empty() || !llvm::is_contained({"()", "[]", "{}"}, open.back()->text + each.text))
      wrong_.at(each.offset, "this '" + each.text + "' closes nothing");
    else
      open.pop_back();
  }

  std::size_t expected_end(const word &last) {
    wrong_.at(last.offset + last.text.size(), "expected ';' at the end of the clause");
    return 0;
  }

  words rest_;
  complaint &wrong_;
};

} // namespace

std::vector<statement> read_statements(words annotation, complaint &wrong) {
  return statement_reader(annotation, wrong).read();
}

bool is_complete(words annotation) {
  const auto count = [&](bool (word::*test)() const) { return llvm::count_if(annotation, std::mem_fn(test)); };
  return annotation.empty() ||
         (annotation.back().is_any({";", "}", "pure"}) && count(&word::opens) <= count(&word::closes));
}

} // namespace sheath::frontend::contract
