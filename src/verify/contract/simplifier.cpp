#include "verify/contract/simplifier.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

constexpr std::uint64_t usual_work = 6'000'000;
constexpr unsigned deepest = 5000;
constexpr unsigned most_generations = 2;
constexpr unsigned most_questions = 80;
constexpr std::size_t most_estimated_parts = 10;
constexpr wide least_wrap = power_of_two(16);

/// For a division by a power of two, its exponent; otherwise 0.
unsigned shift_of(term division) {
  const term divisor = division->operands[1];
  return divisor->is_constant() && is_power_of_two(divisor->value) ? bit_length(divisor->value) - 1 : 0;
}

/// A choice between something and zero, as its condition and that something.
std::optional<std::pair<term, term>> as_guarded(term value) {
  const auto is_zero = [&](unsigned arm) { return value->operands[arm]->range == interval{0, 0}; };
  if (value->kind != op::choice || !(is_zero(1) || is_zero(2)))
    return std::nullopt;
  return is_zero(2) ? std::pair(value->operands[0], value->operands[1])
                    : std::pair(!value->operands[0], value->operands[2]);
}

/// Puts a dividend back in place of its quotient and its remainder.
term recombined(term sum) {
  if (sum->kind != op::sum)
    return sum;
  for (const term part : sum->operands) {
    for (const term rest : factors_of(part)) {
      if (rest->kind != op::modulo || rest->is_opaque || rest->operands[1]->range.low < 1)
        continue;
      const term whole = quotient(rest->operands[0], rest->operands[1]);
      if (whole->kind != op::quotient || factor_out(sum, whole).factor->range == interval{0, 0})
        continue;
      const auto [factor, others] = factor_out(sum, rest);
      if (const term joined = others + factor * (rest->operands[0] - whole * rest->operands[1]);
          factor_out(joined, whole).factor->range == interval{0, 0})
        return recombined(joined);
    }
  }
  return sum;
}

/// 1 for the `max` of a choice's arms, -1 for their `min`, and otherwise 0.
int extreme_of(term value) {
  if (value->kind != op::choice)
    return 0;
  const term test = value->operands[0], a = value->operands[1], b = value->operands[2];
  return test == (a <= b) || test == (a < b) ? -1 : test == (b <= a) || test == (b < a) ? 1 : 0;
}

/// Whether `whole` is the `max` or the `min` of `part` and others.
bool is_extreme_with(term whole, term part, int direction) {
  llvm::SmallSetVector<term, 8> reached;
  reached.insert(whole);
  for (std::size_t next = 0; next < reached.size() && !reached.contains(part); ++next)
    if (const term each = reached[next]; each->id > part->id && extreme_of(each) == direction)
      reached.insert_range(llvm::drop_begin(each->operands));
  return reached.contains(part);
}

/// `value <= 0`, with a `min` or a `max` in it taken apart.
term at_most_zero(term value, unsigned depth = 0) {
  const polynomial whole(value);
  if (whole.parts.size() == 2 && whole.parts[0].second == -whole.parts[1].second) {
    const int direction = whole.parts[0].second > 0 ? 1 : -1;
    const bool is_at_most = whole.constant <= 0;
    if (is_extreme_with(whole.parts[1].first, whole.parts[0].first, is_at_most ? direction : -direction))
      return value->store->truth(is_at_most);
  }
  for (const auto &[part, coefficient] : whole.parts) {
    if (part->is_opaque || depth > 2 || extreme_of(part) == 0)
      continue;
    const term rest = value - part * coefficient;
    const term first = at_most_zero(rest + part->operands[1] * coefficient, depth + 1);
    const term second = at_most_zero(rest + part->operands[2] * coefficient, depth + 1);
    return (extreme_of(part) < 0) == (coefficient > 0) ? first || second : first && second;
  }
  return value <= 0;
}

std::size_t degree_of(term value) {
  std::size_t degree = 0;
  for (const auto &part : polynomial(value).parts)
    degree = std::max(degree, factors_of(part.first).size() + bit_length(magnitude(part.second)) / 12);
  return degree + bit_length(magnitude(polynomial(value).constant)) / 40;
}

} // namespace

simplifier::simplifier(writers &memory, llvm::ArrayRef<term> known, fixed_values fixed)
    : memory_(memory), with_(memory.with), past_(memory.past), fixed_(std::move(fixed)),
      last_work_(with_.terms.work() + usual_work) {
  for (const term each : known)
    learn(each);
}

void simplifier::learn(term condition) {
  for (const term each : conjuncts_of(condition)) {
    if (!truths_.insert(each).second)
      continue;
    known_.push_back(each);
    estimator_.reset();
    results_.clear();
    words_.clear();
    ends_.clear();
    const bool is_denied = each->kind == op::negation;
    const term test = is_denied ? each->operands[0] : each;
    if (test->kind == op::at_most || (test->kind == op::equals && !is_denied)) {
      interval &range = bounds_[test->operands[0]];
      range =
          intersection(range, is_denied ? interval{test->value + 1, unbounded}
                                        : interval{test->kind == op::equals ? test->value : -unbounded, test->value});
    }
  }
}

void simplifier::define(term atom, term value) {
  fixed_.atoms[atom] = value;
  results_.clear();
  words_.clear();
}

simplifier simplifier::given(term condition) const {
  simplifier inner(memory_, known_, fixed_);
  inner.learn(condition);
  inner.depth_ = depth_;
  inner.generation_ = generation_ + 1;
  inner.last_work_ = last_work_;
  inner.is_too_deep_ = is_too_deep_;
  inner.questions_ = questions_;
  return inner;
}

estimator &simplifier::estimate() {
  if (!estimator_)
    estimator_.emplace(known_);
  return *estimator_;
}

bool simplifier::is_sure(term condition) {
  if (condition->is_false() || estimate().proves(condition))
    return !condition->is_false();
  if (with_.is_data(condition) || ++*questions_ > most_questions)
    return false;
  term_list question = llvm::filter_to_vector<4>(known_, [&](term each) { return !with_.is_data(each); });
  question.push_back(!condition);
  return with_.launch.oracle.solve_linear(conjoin(with_.terms, question)).is == answer::impossible;
}

term simplifier::decided(term condition) {
  if (condition->kind == op::negation && !condition->is_false())
    return !decided(condition->operands[0]);
  if (truths_.contains(condition) || truths_.contains(!condition))
    return with_.terms.truth(truths_.contains(condition));
  if (condition->kind == op::all)
    return conjoin(with_.terms, llvm::map_to_vector(condition->operands, [&](term each) { return decided(each); }));
  if (condition->is_false())
    return condition;
  const term core = condition->operands[0];
  const interval range = bounds_.lookup(core),
                 wanted{condition->kind == op::equals ? condition->value : -unbounded, condition->value};
  if (wanted.contains(range) || intersection(wanted, range).is_empty())
    return with_.terms.truth(wanted.contains(range));
  if (known_.empty() || (core->kind == op::sum && core->operands.size() > most_estimated_parts))
    return condition;
  return estimate().proves(condition)    ? with_.terms.truth(true)
         : estimate().proves(!condition) ? with_.terms.truth(false)
                                         : condition;
}

term_list simplifier::rewrite_all(llvm::ArrayRef<term> values) {
  return llvm::map_to_vector<4>(values, [&](term each) { return rewrite(each, 0); });
}

term simplifier::rewrite(term value, unsigned bits) {
  if (value->operands.empty() && value->kind != op::symbol && value->kind != op::apply)
    return value;
  if (value->is_condition() || value->kind == op::symbol)
    bits = 0;
  if (const term known = results_.lookup({value, bits}); known.exists())
    return known;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  *is_too_deep_ |= depth_ > deepest;
  if (is_exhausted())
    return value;
  term result = rewrite_node(value, bits);
  if (const term defined = fixed_.atoms.lookup(result); defined.exists())
    result = rewrite(defined, bits);
  return results_[{value, bits}] = result;
}

term simplifier::rewrite_node(term value, unsigned bits) {
  switch (value->kind) {
  case op::sum:
    return rewrite_sum(value, bits);
  case op::product:
    return rewrite_product(value, bits);
  case op::quotient:
  case op::modulo:
    return rewrite_division(value, bits);
  case op::choice:
    return chosen(
        rewrite(value->operands[0], 0), [&] { return rewrite(value->operands[1], bits); },
        [&] { return rewrite(value->operands[2], bits); }, bits);
  case op::at_most:
  case op::equals:
    return rewrite_comparison(value);
  case op::all:
    return rewrite_conjunction(value);
  case op::apply:
    return rewrite_application(value, bits);
  default:
    return rebuild(with_.terms, value, rewrite_all(value->operands));
  }
}

term simplifier::rewrite_sum(term sum, unsigned bits) {
  polynomial result;
  result.constant = sum->value;
  for (const auto [part, coefficient] : llvm::zip(sum->operands, sum->coefficients)) {
    // The wrap-around of a word may have been split into `c * (x % (2^32 / c))`.
    const unsigned zeros = bit_length(coefficient & -coefficient) - 1;
    result.add(rewrite(part, part->kind == op::modulo && bits > zeros ? bits - zeros : bits), coefficient);
  }
  const term built = recombined(result.build(with_.terms));
  const auto is_large = [&](wide number) { return magnitude(number) >= power_of_two(std::max(bits, 32U)); };
  return bits != 0 && (is_large(result.constant) || llvm::any_of(built->coefficients, is_large))
             ? congruent(built, power_of_two(bits))
             : built;
}

/// A sum of guarded parts is the normal form of data that conditions leave out.
term simplifier::guarded(term condition, term value) {
  const polynomial whole(value);
  const term zero = with_.terms.constant(0);
  polynomial result(choice(condition, with_.terms.constant(whole.constant), zero));
  for (const auto &[part, coefficient] : whole.parts) {
    const auto [inner, rest] = as_guarded(part).value_or(std::pair(condition, part));
    result.add(choice(condition && inner, rest, zero), coefficient);
  }
  return result.build(with_.terms);
}

term simplifier::rewrite_product(term product, unsigned bits) {
  term condition = with_.terms.truth(true), result = with_.terms.constant(1);
  for (const term each : product->operands) {
    term factor = rewrite(each, bits);
    if (const auto parts = factor->is_opaque ? as_guarded(factor) : std::nullopt) {
      condition = condition && parts->first;
      factor = parts->second;
    }
    if (result->operands.size() * factor->operands.size() > 400 || degree_of(result) + degree_of(factor) > 9)
      result = with_.terms.apply(with_.function({.name = "a large product"}), {result, factor});
    else
      result = result * factor;
  }
  return condition->is_true() ? result : guarded(condition, result);
}

term simplifier::chosen(term condition, llvm::function_ref<term()> if_true, llvm::function_ref<term()> if_false,
                        unsigned bits) {
  if (condition->is_true() || condition->is_false())
    return condition->is_true() ? if_true() : if_false();
  const term yes = tidied_under(condition, if_true(), bits), no = tidied_under(!condition, if_false(), bits);
  const term result = choice(condition, yes, no);
  if (bits == 0 || !(yes->is_opaque || no->is_opaque))
    return result;
  const auto adds_to = [](term sum, term base) {
    const polynomial whole(sum), own(base);
    return llvm::all_of(own.parts, [&](const auto &part) { return llvm::is_contained(whole.parts, part); }) &&
           whole.constant == own.constant;
  };
  return adds_to(yes, no)   ? no + guarded(condition, yes - no)
         : adds_to(no, yes) ? yes + guarded(!condition, no - yes)
                            : result;
}

/// Whether an index has a wrap-around, or a division by a variable, that more knowledge might remove.
bool simplifier::has_open_division(term value) {
  if (const auto known = open_divisions_.find(value); known != open_divisions_.end())
    return known->second;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  const bool is_open = (value->kind == op::modulo || value->kind == op::quotient) && !value->is_opaque &&
                       (value->operands[1]->is_constant() ? value->operands[1]->value >= least_wrap
                                                          : value->operands[0]->kind == op::sum);
  const bool has_one = is_open || (depth_ < deepest &&
                                   llvm::any_of(value->operands, [&](term each) { return has_open_division(each); }));
  return open_divisions_[value] = has_one;
}

term simplifier::tidied_under(term condition, term value, unsigned bits) {
  if (generation_ >= most_generations || condition->is_true() || !has_open_division(value) || with_.is_data(condition))
    return value;
  return given(condition).rewrite(value, bits);
}

/// The quotient, if what is known leaves no division in it. Otherwise null.
term simplifier::whole_part(term dividend, term divisor) {
  if (dividend->kind == op::sum && dividend->operands.size() > most_estimated_parts)
    return {};
  if (divisor->is_constant()) {
    if (const interval range = floor_divide(estimate().range(dividend), divisor->range); range.is_point())
      return with_.terms.constant(range.low);
    const term likely = with_.terms.constant(floor_divide(evaluate(dividend), divisor->value));
    const auto stays_below = [&](term value, wide limit) {
      const auto is_low = [&](term bound) { return estimate().is_at_most(bound, limit); };
      const std::optional<term_list> bounds = is_low(value) ? term_list() : estimate().launch_bounds(value);
      return bounds && llvm::all_of(*bounds, is_low);
    };
    const term rest = dividend - likely * divisor, number = rest - divisor->value / 2;
    if (divisor->value >= least_wrap && stays_below(-rest, 0) &&
        stays_below(number, divisor->value - 1 - divisor->value / 2))
      return likely;
    return divisor->value >= least_wrap && is_sure(likely * divisor <= dividend && dividend < (likely + 1) * divisor)
               ? likely
               : term();
  }
  const bool is_atom = divisor->kind != op::sum && divisor->kind != op::product;
  const auto [factor, rest] = is_atom ? factor_out(dividend, divisor) : factoring{with_.terms.constant(0), dividend};
  const term fits = rest >= 0 && rest < divisor;
  return estimate().proves(fits) || (factor->range != interval{0, 0} && is_sure(fits)) ? factor : term();
}

term simplifier::rewrite_division(term division, unsigned bits) {
  const unsigned shift = division->kind == op::modulo ? shift_of(division) : 0;
  if (bits != 0 && bits <= shift)
    return rewrite(division->operands[0], bits);
  const term operands[] = {rewrite(division->operands[0], division->is_opaque ? shift : 0),
                           rewrite(division->operands[1], 0)};
  const polynomial plain(rebuild(with_.terms, division, operands));
  polynomial result;
  result.constant = plain.constant;
  for (const auto &[part, coefficient] : plain.parts) {
    const bool divides = (part->kind == op::quotient || part->kind == op::modulo) && !known_.empty();
    const term whole = divides ? whole_part(part->operands[0], part->operands[1]) : term();
    result.add(!whole.exists()              ? part
               : part->kind == op::quotient ? whole
                                            : part->operands[0] - whole * part->operands[1],
               coefficient);
  }
  return result.build(with_.terms);
}

term simplifier::rewrite_conjunction(term conjunction) {
  term_list plain, rest;
  for (const bool is_opaque : {false, true})
    for (const term each : conjunction->operands)
      if (each->is_opaque == is_opaque)
        if ((is_opaque ? rest : plain).emplace_back(rewrite(each, 0))->is_false())
          return with_.terms.truth(false);
  const term premise = conjoin(with_.terms, plain);
  const term result = premise && tidied_under(premise, conjoin(with_.terms, rest), 0);
  return truths_.contains(!result) ? with_.terms.truth(false) : result;
}

term simplifier::as_congruence(term equation) {
  if (equation->kind != op::equals || !equation->is_opaque)
    return {};
  const term difference = equation->operands[0] - equation->value;
  for (const unsigned bits : {8, 16, 32, 64})
    if (interval{1 - power_of_two(bits), power_of_two(bits) - 1}.contains(difference->range))
      return modulo(rewrite(difference, bits), power_of_two(bits)) <= 0;
  return {};
}

term simplifier::rewrite_comparison(term comparison) {
  if (const term congruence = as_congruence(comparison);
      congruence.exists() && (congruence->is_true() || congruence->is_false()))
    return congruence;
  const term difference = rewrite(comparison->operands[0], 0) - comparison->value;
  return decided(comparison->kind == op::equals ? equal(difference, 0) : at_most_zero(difference));
}

term simplifier::rewrite_application(term application, unsigned bits) {
  switch (with_.meaning_of(application).is) {
  case sense::load:
    return rewrite_load(application, bits);
  case sense::for_all:
    return rewrite_quantifier(application);
  case sense::call:
    return rewrite_call(application, bits);
  case sense::floating:
  case sense::comparison:
  case sense::sameness:
    return rewrite_floating(application);
  default:
    break;
  }
  const term result = rebuild(with_.terms, application, rewrite_all(application->operands));
  if (with_.meaning_of(result).is == sense::self && llvm::equal(result->operands, with_.own()))
    return with_.launch.first.self;
  const bool is_content =
      result->kind == op::apply && with_.launch.contents.contains(static_cast<unsigned>(result->value));
  return is_content && fixed_.contents ? fixed_.contents(result) : result;
}

} // namespace sheath::verify::contract
