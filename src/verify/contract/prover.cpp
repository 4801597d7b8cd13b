// A goal is taken apart and simplified. What is left goes to the solver, with more instances of what is known in each
// round. Where that fails for want of unfolding, each value of an id or of a variable is a case of its own.
#include "verify/contract/prover.hpp"

#include "verify/contract/instances.hpp"
#include "verify/contract/totals.hpp"
#include "verify/effort.hpp"

namespace sheath::verify::contract {
namespace {

constexpr unsigned most_rounds = 4;
constexpr wide most_cases = 1024;
constexpr unsigned deepest_split = 2;
constexpr wide farthest_anchor = 64;
constexpr std::size_t large_question = 700, largest_question = 6000;
constexpr std::size_t most_calls = 60, most_products = 48, most_sums = 6;
constexpr std::uint64_t work_for_all_cases = 40'000'000, effort_for_a_goal = 4'000'000;

struct sequent {
  term_list premises;
  term conclusion;
};

bool commutes(const meaning &of) {
  const auto *call = llvm::dyn_cast_if_present<llvm::CallBase>(of.operation);
  return of.is == sense::floating &&
         (call != nullptr ? call->getIntrinsicID() == llvm::Intrinsic::fma : of.operation->isCommutative());
}

/// One question, as it grows.
class inquiry {
public:
  inquiry(writers &memory, const statement &goal, const fixed_values &fixed)
      : memory_(memory), with_(memory.with), goal_(goal), simplest(memory, {}, fixed), known_(memory, goal, fixed) {
    term_list known = known_under(with_.launch, facts(), goal.guard);
    known.push_back(memory.past.reaches(with_, goal, with_.own(), goal.counters));
    for (const auto &[atom, value] : fixed.atoms)
      question_.push_back(equal(atom, value));
    simplifier plain(memory, {}, fixed);
    term_list data;
    for (const term whole : known)
      for (const term each : conjuncts_of(whole))
        if (with_.is_data(each))
          data.push_back(each);
        else
          simplest.learn(question_.emplace_back(fixed.atoms.empty() ? each : plain(each)));
    assume(data);
  }

  void assume(llvm::ArrayRef<term> conditions) {
    for (const bool is_data : {false, true})
      for (const term each : conditions)
        if (with_.is_data(each) == is_data && !is_absurd())
          simplest.learn(question_.emplace_back(simplest(each)));
  }

  /// Returns whether that proves it.
  bool set_conclusion(term wanted) {
    raw_conclusion_ = wanted;
    if (is_absurd() || simplifies_to_truth())
      return true;
    const std::size_t first = question_.size();
    for (const term each : known_.own_instances(false))
      assume(conjuncts_of(each));
    for (const term each : term_list(llvm::drop_begin(question_, first)))
      use_equations(each);
    return is_absurd() || (question_.size() > first && simplifies_to_truth());
  }

  /// Expresses pure functions by their applications nearby, or else by where they end. Returns whether it did.
  bool telescope(bool to_the_end) {
    const term_list calls = calls_in(all_parts());
    bool has_changed = false;
    for (const term call : calls) {
      const term expansion = to_the_end ? simplest.telescoped(call, {}) : from_anchor(call, calls);
      if (!expansion.exists() || llvm::any_of(replaced_, [&](term old) { return mentions(expansion, old); }))
        continue;
      if (llvm::any_of(question_, [&](term each) { return mentions(each, call); }))
        question_.push_back(equal(call, expansion));
      simplest.define(call, expansion);
      replaced_.push_back(call);
      has_changed = true;
    }
    return has_changed;
  }

  bool simplifies_to_truth() { return (conclusion = simplest(raw_conclusion_))->is_true() && !simplest.is_exhausted(); }
  bool has_calls() { return !calls_in(all_parts()).empty(); }

  /// Returns whether it is proved.
  bool ask(doubt &left, bool thoroughly) {
    question_.push_back(!conclusion);
    if (const term congruence = simplest.as_congruence(raw_conclusion_); congruence.exists())
      question_.push_back(!congruence);
    for (unsigned round = 0; round <= most_rounds; ++round) {
      const std::size_t old = question_.size();
      if (round > 0)
        add_knowledge(round);
      if (round > 0 && question_.size() == old)
        continue;
      if (!prepare(left))
        return false;
      if (record(with_.launch.oracle.solve_linear(left.question), left))
        return true;
    }
    return thoroughly && !left.is_model && record(with_.launch.oracle.solve(left.question), left);
  }

private:
  llvm::ArrayRef<fact> facts() const { return llvm::ArrayRef(memory_.past.run.facts).take_front(goal_.facts); }
  bool is_absurd() const {
    return llvm::any_of(question_, [](term each) { return each->is_false(); }) && !simplest.is_exhausted();
  }

  subterms all_parts() const {
    subterms parts(conclusion);
    for (const term each : question_)
      parts.add(each);
    return parts;
  }

  term_list calls_in(const subterms &parts) const {
    term_list calls;
    for (const term each : parts)
      if (const definition *callee = with_.meaning_of(each).callee; callee != nullptr && callee->body.exists() &&
                                                                    calls.size() < most_calls &&
                                                                    !llvm::is_contained(replaced_, each))
        calls.push_back(each);
    return calls;
  }

  /// An invariant `sum == f(k)` lets the simplifier go on, with `f(k)` for what the loop carries.
  void use_equations(term known) {
    for (const term each : conjuncts_of(known)) {
      for (const auto &[atom, coefficient] :
           each->kind == op::equals ? polynomial(each->operands[0]).parts : polynomial().parts) {
        const term value = (each->operands[0] - atom * coefficient - each->value) * -coefficient;
        const bool is_abstract = atom->kind == op::apply && atom->is_opaque &&
                                 with_.meaning_of(atom).is == sense::none &&
                                 !with_.launch.contents.contains(static_cast<unsigned>(atom->value));
        if (is_abstract && magnitude(coefficient) == 1 && !mentions(value, atom) && simplest(value) == value &&
            simplest(atom) == atom) {
          simplest.define(atom, value);
          break;
        }
      }
    }
  }

  term from_anchor(term call, llvm::ArrayRef<term> calls) {
    const definition &callee = *with_.meaning_of(call).callee;
    for (const term other : callee.counts ? calls : llvm::ArrayRef<term>()) {
      const unsigned counted = callee.counts->parameter;
      const auto is_same = [&](unsigned index) {
        return index == counted || call->operands[index] == other->operands[index];
      };
      if (other == call || other->value != call->value ||
          !llvm::all_of(llvm::seq<unsigned>(call->operands.size()), is_same) ||
          simplest.range_of((other->operands[counted] - call->operands[counted]) * callee.counts->step).high >
              farthest_anchor)
        continue;
      if (const term expansion = simplest.telescoped(call, other); expansion.exists())
        return expansion;
    }
    return {};
  }

  void add(term simplified) {
    if (!simplified->is_true() && added_.insert(simplified).second)
      question_.push_back(simplified);
  }

  void add_call(term call, bool may_unfold) {
    const definition &callee = *with_.meaning_of(call).callee;
    if (may_unfold)
      add(equal(call, simplest.unfolded(call)));
    if (callee.lemma.exists())
      add(simplest(callee.applied_to(call->operands)(callee.lemma)));
    if (!callee.sums || !may_unfold)
      return;
    const definition::summing &shape = *callee.sums;
    const auto [from, to] = shape.ends_of(call->operands);
    const auto before = [&](term index) {
      term_list arguments = call->operands;
      arguments[shape.first] = arguments[shape.second] = index;
      return with_.terms.apply(shape.prefix, arguments);
    };
    add(implies(from <= to, equal(call, wrapped(before(to) - before(from), word_range(callee.bits)))));
  }

  /// To linear arithmetic a product is a variable, so it does not know that equal factors give equal products.
  void add_equal_products(const subterms &parts) {
    term_list products;
    for (const term each : parts)
      if (each->kind == op::product && each->operands.size() == 2 && each->operands[0]->is_opaque &&
          each->operands[1]->is_opaque && products.size() < most_products)
        products.push_back(each);
    for (const auto [index, a] : llvm::enumerate(products))
      for (const term b : llvm::ArrayRef(products).take_front(index))
        for (const unsigned side : {0, 1})
          if (a->operands[0]->value == b->operands[side]->value &&
              a->operands[1]->value == b->operands[1 - side]->value)
            add(implies(equal(a->operands[0], b->operands[side]) && equal(a->operands[1], b->operands[1 - side]),
                        equal(a, b)));
  }

  /// Two sums that meet make a third. The solver finds this from their prefixes too, but only with much effort.
  void add_joined_sums(llvm::ArrayRef<term> calls) {
    const auto ends_of = [&](term call) {
      const definition::summing &shape = *with_.meaning_of(call).callee->sums;
      term_list others = call->operands;
      const auto [from, to] = shape.ends_of(others);
      others[shape.first] = others[shape.second] = term();
      return std::tuple(from, to, others);
    };
    const auto sums =
        llvm::filter_to_vector(calls, [&](term each) { return with_.meaning_of(each).callee->sums.has_value(); });
    for (const term whole : sums.size() <= most_sums ? llvm::ArrayRef(sums) : llvm::ArrayRef<term>())
      for (const term low : sums)
        for (const term high : sums) {
          const auto [from, to, others] = ends_of(whole);
          const auto [low_from, low_to, low_others] = ends_of(low);
          const auto [high_from, high_to, high_others] = ends_of(high);
          if (low != high && low != whole && high != whole && low->value == whole->value &&
              high->value == whole->value && low_others == others && high_others == others)
            add(implies(equal(low_from, from) && equal(low_to, high_from) && equal(high_to, to) && from <= low_to &&
                            low_to <= to,
                        equal(whole, wrapped(low + high, with_.terms.declaration_of(whole).range))));
        }
  }

  void add_knowledge(unsigned round) {
    const subterms parts = all_parts();
    for (const term each : known_.instances_for(term_list(question_)))
      add(simplest(each));
    if (round == 1)
      add_joined_sums(calls_in(all_parts()));
    for (const term each : calls_in(parts))
      add_call(each, round == 2 || round == 3);
    for (const term part : round >= 2 ? parts : subterms()) {
      if (const term lemma = memory_.lemmas.lookup(part); lemma.exists())
        add(simplest(lemma));
      if (term_list swapped = part->operands; commutes(with_.meaning_of(part))) {
        std::swap(swapped[0], swapped[1]);
        add(equal(part, with_.terms.apply(static_cast<unsigned>(part->value), swapped)));
      }
    }
    if (round == 3) {
      add_equal_products(parts);
      for (const term each : known_.own_instances(true))
        add(simplest(each));
    }
  }

  bool prepare(doubt &left) {
    term_list subjects = question_;
    subjects.append(goal_.counters);
    term_list whole = question_;
    for (const term each : conjuncts_of(context_of(with_.launch, facts(), subjects)))
      whole.push_back(with_.is_data(each) ? simplest(each) : each);
    const term question = conjoin(with_.terms, whole);
    left.ran_out = simplest.is_exhausted() || subterms(question).size() > largest_question;
    if (!left.ran_out)
      left.question = question;
    return !left.ran_out;
  }

  static bool record(solution found, doubt &left) {
    left.is_model = found.is == answer::possible;
    left.ran_out = found.is == answer::undecided && found.values.empty();
    if (!found.values.empty())
      left.values = std::move(found.values);
    return found.is == answer::impossible;
  }

  writers &memory_;
  logic &with_;
  const statement &goal_;

public:
  simplifier simplest;
  term conclusion;

private:
  instantiator known_;
  term_list question_, replaced_;
  llvm::DenseSet<term> added_;
  term raw_conclusion_;
};

class prover {
public:
  prover(writers &memory, const statement &goal) : memory_(memory), with_(memory.with), goal_(goal) {}

  std::optional<doubt> prove(const sequent &whole, const fixed_values &fixed) {
    const term claim = whole.conclusion;
    if (claim->kind == op::all) {
      for (const term each : claim->operands)
        if (std::optional<doubt> left = prove({whole.premises, each}, fixed))
          return left;
      return std::nullopt;
    }
    const term denied = claim->kind == op::negation ? claim->operands[0] : term();
    if (const term quantifier = with_.as_quantifier(claim); quantifier.exists())
      return prove({whole.premises, opened(quantifier)}, fixed);
    if (!denied.exists() || denied->kind != op::all || denied->operands.empty())
      return settle_with_totals(whole, fixed);
    // Of the parts of a disjunction, the one that was computed last is the one to show.
    sequent smaller{whole.premises, {}};
    const term shown = *llvm::max_element(denied->operands, [&](term a, term b) {
      return std::pair(a->is_opaque, a->id) < std::pair(b->is_opaque, b->id);
    });
    llvm::copy_if(denied->operands, std::back_inserter(smaller.premises), [&](term each) { return each != shown; });
    smaller.conclusion = !shown;
    return prove(smaller, fixed);
  }

private:
  /// `symbol` is each value of `range` in turn; or with a `modulus`, its remainder is.
  struct cases {
    term symbol;
    interval range;
    wide modulus = 0;
  };

  term opened(term quantifier) {
    substitution fresh;
    for (const term each : llvm::drop_begin(quantifier->operands))
      fresh.set(each, variables_.emplace_back(with_.variable(to_string(each), each->range)));
    return fresh(quantifier->operands[0] >= 1);
  }

  std::optional<cases> cases_for(inquiry &asked, const sequent &whole) {
    const subterms parts(asked.simplest.is_exhausted() ? whole.conclusion : asked.conclusion);
    for (const term part : parts)
      if (part->kind == op::modulo && llvm::is_contained(variables_, part->operands[0]) &&
          part->operands[1]->is_constant() && part->range.high < most_cases)
        return cases{part->operands[0], part->range, part->operands[1]->value};
    const item own = with_.own();
    for (const term each : llvm::concat<const term>(llvm::ArrayRef(variables_), llvm::ArrayRef(own).drop_front(3),
                                                    llvm::ArrayRef(goal_.counters))) {
      const interval range =
          each->kind == op::symbol && parts.contains(each) ? asked.simplest.range_of(each) : interval();
      if (range.high - range.low < most_cases)
        return cases{each, range};
      if (const term size = with_.launch.items[0]; llvm::is_contained(variables_, each) && parts.contains(each) &&
                                                   size->is_constant() && asked.simplest.is_exhausted())
        return cases{each, {0, size->value - 1}, size->value};
    }
    return std::nullopt;
  }

  /// What does not depend on the case, such as an element of local memory, is simplified once for all.
  std::optional<doubt> split(const sequent &whole, const cases &each, const fixed_values &fixed, unsigned depth) {
    inquiry shared(memory_, goal_, fixed);
    shared.assume(
        llvm::filter_to_vector(whole.premises, [&](term premise) { return !mentions(premise, each.symbol); }));
    shared.simplest.allow_work(work_for_all_cases);
    const term multiple = each.modulus == 0
                              ? with_.terms.constant(0)
                              : with_.variable("a part of " + to_string(each.symbol),
                                               floor_divide(each.symbol->range, {each.modulus, each.modulus})) *
                                    each.modulus;
    for (wide value = each.range.low; value <= each.range.high; ++value) {
      substitution chosen;
      chosen.set(each.symbol, multiple + value);
      sequent one{
          llvm::map_to_vector<4>(whole.premises, [&](term premise) { return shared.simplest(chosen(premise)); }), {}};
      const bool is_absurd = conjoin(with_.terms, one.premises)->is_false();
      one.conclusion = is_absurd ? with_.terms.truth(true) : shared.simplest(chosen(whole.conclusion));
      if (shared.simplest.is_exhausted() || with_.terms.work() > last_work_ || is_out_of_effort())
        return doubt{.premises = whole.premises, .conclusion = whole.conclusion, .ran_out = true};
      fixed_values more = fixed;
      more.atoms[each.symbol] = multiple + value;
      if (std::optional<doubt> left = one.conclusion->is_true() ? std::nullopt : settle(one, more, depth + 1)) {
        left->premises = whole.premises;
        left->conclusion = whole.conclusion;
        return left;
      }
    }
    return std::nullopt;
  }

  std::optional<doubt> settle_with_totals(const sequent &whole, const fixed_values &fixed) {
    sequent informed = whole;
    informed.premises.append(totals_of_atomics(memory_, goal_, whole.premises, whole.conclusion));
    std::optional<doubt> left = settle(informed, fixed, 0);
    if (left)
      left->premises = whole.premises;
    return left;
  }

  std::optional<doubt> settle(const sequent &whole, const fixed_values &fixed, unsigned depth) {
    doubt left{whole.premises, whole.conclusion};
    std::optional<cases> by_cases;
    for (const bool to_the_end : {memory_.past.is_exact, !memory_.past.is_exact}) {
      inquiry asked(memory_, goal_, fixed);
      asked.assume(whole.premises);
      if (asked.set_conclusion(whole.conclusion))
        return std::nullopt;
      const bool has_calls = asked.has_calls(), is_exhausted = asked.simplest.is_exhausted();
      if (!by_cases && depth < deepest_split)
        by_cases = cases_for(asked, whole);
      const bool has_changed = !is_exhausted && asked.telescope(to_the_end);
      if (has_changed && asked.simplifies_to_truth())
        return std::nullopt;
      if (to_the_end && has_calls && !has_changed)
        continue;
      const bool is_large = asked.simplest.is_exhausted() || subterms(asked.conclusion).size() > large_question;
      if (by_cases && is_large)
        break;
      if (asked.ask(left, !(by_cases && has_calls)))
        return std::nullopt;
      if (!has_calls) {
        by_cases = left.is_model ? std::nullopt : by_cases;
        break;
      }
    }
    return by_cases ? split(whole, *by_cases, fixed, depth) : left;
  }

  writers &memory_;
  logic &with_;
  const statement &goal_;
  term_list variables_;
  const std::uint64_t last_work_ = with_.terms.work() + work_for_all_cases;
};

} // namespace

std::optional<doubt> prove(writers &memory, const statement &goal, const fixed_values &fixed,
                           llvm::ArrayRef<term> premises) {
  memory.with.launch.oracle.renew_budget();
  std::optional<doubt> left;
  spend_at_most(effort_for_a_goal,
                [&] { left = prover(memory, goal).prove({term_list(premises), goal.formula}, fixed); });
  return left;
}

} // namespace sheath::verify::contract
