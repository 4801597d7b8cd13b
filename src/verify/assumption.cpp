#include "verify/assumption.hpp"

#include "report/finding.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

constexpr unsigned deepest_nesting = 100;
constexpr std::size_t longest = 4096;
constexpr std::uint64_t most_work = 100'000;

term holds(term value) { return !equal(value, 0); }
term bits(term value) { return wrapped(value, interval::of_unsigned(64)); }

term scale_of(term amount) {
  term scale = amount->store->constant(power_of_two(63));
  for (unsigned exponent = 63; exponent-- > 0;)
    scale = choice(amount <= exponent, amount->store->constant(power_of_two(exponent)), scale);
  return scale;
}

struct binary_operator {
  llvm::StringLiteral spelling;
  int precedence;
  term (*apply)(term, term);
};

// An operator comes before any that is a prefix of it.
constexpr binary_operator operators[] = {
    {"||", 1, [](term a, term b) { return as_number(holds(a) || holds(b)); }},
    {"&&", 2, [](term a, term b) { return as_number(holds(a) && holds(b)); }},
    {"|", 3, [](term a, term b) { return bits(a) + bits(b) - bit_and(bits(a), bits(b)); }},
    {"&", 4, [](term a, term b) { return bit_and(bits(a), bits(b)); }},
    {"==", 5, [](term a, term b) { return as_number(equal(a, b)); }},
    {"!=", 5, [](term a, term b) { return as_number(!equal(a, b)); }},
    {"<<", 7, [](term a, term b) { return a * scale_of(b); }},
    {">>", 7, [](term a, term b) { return quotient(a, scale_of(b)); }},
    {"<=", 6, [](term a, term b) { return as_number(a <= b); }},
    {">=", 6, [](term a, term b) { return as_number(b <= a); }},
    {"<", 6, [](term a, term b) { return as_number(a < b); }},
    {">", 6, [](term a, term b) { return as_number(b < a); }},
    {"+", 8, [](term a, term b) { return a + b; }},
    {"-", 8, [](term a, term b) { return a - b; }},
    {"*", 9, [](term a, term b) { return a * b; }},
    {"/", 9, truncated_quotient},
    {"%", 9, truncated_remainder},
};

/// After the first error it reads nothing more, and every value is 0.
class parser {
public:
  parser(llvm::StringRef text, term_store &terms, name_resolver resolve)
      : rest_(text), terms_(terms), resolve_(resolve) {}

  term whole() {
    const term value = conditional();
    return rest_.trim().empty() ? value : fail("an operator");
  }

  std::string error;

private:
  term fail(llvm::StringRef expected) {
    if (error.empty())
      error =
          "expected " + expected.str() + (rest_.trim().empty() ? " at the end" : " at '" + rest_.trim().str() + "'");
    rest_ = "";
    return terms_.constant(0);
  }

  bool accept(llvm::StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  term before(llvm::StringRef token) {
    const term value = conditional();
    return accept(token) ? value : fail("'" + token.str() + "'");
  }

  term conditional() {
    const term condition = binary(1);
    if (!accept("?"))
      return condition;
    const term if_true = nested([&] { return before(":"); });
    return choice(holds(condition), if_true, nested([&] { return conditional(); }));
  }

  term nested(llvm::function_ref<term()> read) {
    const term value = ++depth_ > deepest_nesting ? fail("less nesting") : read();
    --depth_;
    return value;
  }

  term binary(int least) {
    term value = unary();
    while (true) {
      rest_ = rest_.ltrim();
      const auto *found =
          llvm::find_if(operators, [&](const binary_operator &each) { return rest_.starts_with(each.spelling); });
      if (found == std::end(operators) || found->precedence < least)
        return value;
      accept(found->spelling);
      const term right = binary(found->precedence + 1);
      // Products are multiplied out, so each can be many times as large as the last.
      if (terms_.work() - earlier_work_ + value->operands.size() * right->operands.size() > most_work)
        return fail("a simpler expression");
      value = found->apply(value, right);
    }
  }

  term call(llvm::StringRef name) {
    if (name == "min" || name == "max") {
      const term first = before(",");
      return (name == "min" ? minimum : maximum)(first, before(")"));
    }
    if (!llvm::is_contained({"get_local_size", "get_num_groups", "get_global_size"}, name))
      return fail("min, max, get_local_size, get_num_groups or get_global_size before the '('");
    const term axis = before(")");
    if (!axis->is_constant() || !interval{0, 2}.contains(axis->value))
      return fail("an axis from 0 to 2");
    const term items = resolve_("blockDim" + axis_suffix(axis->value)),
               groups = resolve_("gridDim" + axis_suffix(axis->value));
    return name == "get_local_size" ? items : (name == "get_num_groups" ? groups : items * groups);
  }

  term unary() {
    if (accept("!"))
      return as_number(!holds(nested([&] { return unary(); })));
    if (accept("-"))
      return -nested([&] { return unary(); });
    if (accept("("))
      return nested([&] { return before(")"); });
    const llvm::StringRef word = rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
    std::uint64_t number = 0;
    if (word.empty() || (llvm::isDigit(word[0]) && word.rtrim("uUlL").getAsInteger(0, number)))
      return fail("a name or an integer");
    accept(word);
    if (llvm::isDigit(word[0]) || word == "true" || word == "false")
      return terms_.constant(word == "true" ? 1 : number);
    return accept("(") ? nested([&] { return call(word); }) : resolve_(word);
  }

  llvm::StringRef rest_;
  term_store &terms_;
  name_resolver resolve_;
  unsigned depth_ = 0;
  std::uint64_t earlier_work_ = terms_.work();
};

} // namespace

llvm::Expected<term> parse_assumption(llvm::StringRef text, term_store &terms, name_resolver resolve) {
  if (text.size() > longest)
    return report::refusal("verify.assumption", "cannot read --assume '" + text.take_front(40) + "...': the limit is " +
                                                    llvm::Twine(longest) + " bytes; split it");
  parser reader(text, terms, resolve);
  const term value = reader.whole();
  if (!reader.error.empty())
    return report::refusal("verify.assumption", "cannot read --assume '" + text + "': " + reader.error);
  return holds(value);
}

} // namespace sheath::verify
