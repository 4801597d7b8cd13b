// Terms as C source.
#include "verify/term/traversal.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

enum precedence { conditional, disjunction, conjunction, comparison, additive, multiplicative, primary };

/// Shared subterms could make the text exponentially long, so it is cut after a number of nodes.
class printer {
public:
  std::string print(term at, precedence context) {
    if (--room_ < 0)
      return "...";
    const auto [text, own] = describe(at);
    return own < context ? "(" + text + ")" : text;
  }

private:
  using phrase = std::pair<std::string, precedence>;

  std::string join(llvm::ArrayRef<term> parts, llvm::StringRef separator, precedence context) {
    std::vector<std::string> texts;
    for (const term part : parts)
      texts.push_back(print(part, context));
    return llvm::join(texts, separator);
  }

  /// What `wrapped` makes for a signed word is its conversion, as in `(int)(i * n)`.
  std::optional<phrase> describe_conversion(const polynomial &whole) {
    for (const auto &[name, bits] : {std::pair("(int)", 32U), {"(long)", 64U}}) {
      const wide half = power_of_two(bits - 1);
      if (whole.parts.size() != 1 || whole.parts[0].second != 1 || whole.constant != -half)
        continue;
      const term rest = whole.parts[0].first;
      if (rest->kind == op::modulo && rest->operands[1]->range == interval{2 * half, 2 * half})
        return phrase{name + print(congruent(rest->operands[0] - half, 2 * half), primary), multiplicative};
    }
    return std::nullopt;
  }

  phrase describe_sum(term at) {
    polynomial whole(at);
    if (const std::optional<phrase> conversion = describe_conversion(whole))
      return *conversion;
    std::stable_partition(whole.parts.begin(), whole.parts.end(), [](const auto &part) { return part.second > 0; });
    std::string text;
    const auto append = [&](wide coefficient, const std::string &part) {
      text += text.empty() ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + ");
      text += part;
    };
    if (!whole.parts.empty() && whole.parts[0].second < 0 && whole.constant > 0)
      text = to_string(std::exchange(whole.constant, 0));
    for (const auto &[part, coefficient] : whole.parts) {
      const bool is_scaled = magnitude(coefficient) != 1;
      append(coefficient, (is_scaled ? to_string(magnitude(coefficient)) + " * " : "") +
                              print(part, is_scaled && part->kind != op::product ? primary : multiplicative));
    }
    if (whole.constant != 0 || text.empty())
      append(whole.constant, to_string(magnitude(whole.constant)));
    return {text, whole.parts.empty() ? primary : additive};
  }

  /// Moves negative parts to the right, so that `i - n <= -1` reads `i < n`.
  phrase describe_comparison(term difference, llvm::StringRef relation) {
    const polynomial whole(difference);
    polynomial left, right;
    for (const auto &[part, coefficient] : whole.parts)
      (coefficient > 0 ? left : right).add(part, magnitude(coefficient));
    if (left.parts.empty()) {
      right.constant = 0;
      return {print(right.build(*difference->store), additive) +
                  (relation == "<=" ? " >= " : " " + relation.str() + " ") + to_string(whole.constant),
              comparison};
    }
    const bool is_strict = relation == "<=" && !right.parts.empty() && whole.constant > 0;
    right.constant = -whole.constant + (is_strict ? 1 : 0);
    return {join({left.build(*difference->store), right.build(*difference->store)},
                 is_strict ? " < " : " " + relation.str() + " ", additive),
            comparison};
  }

  phrase describe_choice(term at) {
    const term if_true = at->operands[1], if_false = at->operands[2];
    for (const bool is_least : {true, false}) {
      const term low = is_least ? if_true : if_false, high = is_least ? if_false : if_true;
      if (at->operands[0] == (low <= high) || at->operands[0] == (low < high))
        return {(is_least ? "min(" : "max(") + join({if_true, if_false}, ", ", conditional) + ")", primary};
    }
    return {print(at->operands[0], disjunction) + " ? " + join({if_true, if_false}, " : ", disjunction), conditional};
  }

  phrase describe_negation(term inner) {
    if (inner->kind == op::equals)
      return describe_comparison(inner->operands[0] - inner->value, "!=");
    if (inner->operands.empty())
      return {"false", primary};
    return {join(llvm::to_vector(llvm::map_range(inner->operands, [](term t) { return !t; })), " || ", conjunction),
            disjunction};
  }

  phrase describe_application(term at) {
    std::string name = at->store->declaration_of(at).name;
    if (const std::size_t hole = name.find("{}"); hole != std::string::npos)
      name.replace(hole, 2, print(at->operands[0], conditional));
    return {name, primary};
  }

  phrase describe(term at) {
    if (const term excess = excess_of(at); excess.exists())
      return describe_comparison(excess, "<=");
    switch (at->kind) {
    case op::sum:
      return describe_sum(at);
    case op::product:
      return {join(at->operands, " * ", primary), multiplicative};
    case op::quotient:
      return {join(at->operands, " / ", primary), multiplicative};
    case op::modulo:
      return {join(at->operands, " % ", primary), multiplicative};
    case op::bit_and:
      return {"(" + join(at->operands, " & ", primary) + ")", primary};
    case op::choice:
      return describe_choice(at);
    case op::equals:
      return describe_comparison(at->operands[0] - at->value, "==");
    case op::all:
      return {at->operands.empty() ? "true" : join(at->operands, " && ", comparison), conjunction};
    case op::negation:
      return describe_negation(at->operands[0]);
    default:
      return describe_application(at);
    }
  }

  int room_ = 80;
};

} // namespace

std::string to_string(term root) { return printer().print(root, conditional); }

} // namespace sheath::verify
