// What is wanted is bounded from above: by one arbitrary holder of each portion, times the number that there can be.
// What is held is bounded from below: by a holder that is guessed from the element.
#include "verify/contract/fractions.hpp"

#include "verify/check/evidence.hpp"
#include "verify/contract/counterexample.hpp"

namespace sheath::verify::contract {
namespace {

/// A fraction of one element, if a condition holds.
struct amount {
  term condition, numerator, denominator;
};

/// Values for a portion's ids and variables.
struct holder {
  item ids;
  term_list values;
};

class accountant {
public:
  accountant(writers &memory, const balance &asked)
      : memory_(memory), with_(memory.with), terms_(with_.terms), asked_(asked) {
    for (const portion &each :
         llvm::concat<const portion>(asked.wanted, asked.spent, asked.held ? *asked.held : asked.spent))
      for (const term size : {each.offset, each.bytes})
        grain_ = common_divisor(grain_, common_divisor(polynomial(size).content(), polynomial(size).constant));
    grain_ = std::max<wide>(grain_, 1);
  }

  std::optional<shortfall> check() {
    for (const auto [index, each] : llvm::enumerate(asked_.wanted)) {
      const holder first = any_holder(each);
      const term inside = each.bytes == terms_.constant(grain_)
                              ? terms_.constant(0)
                              : with_.variable("a part", {0, power_of_two(48)}) * grain_;
      offset_ = view_of(each, first)(each.offset) + inside;
      is_exact_ = true;
      const std::vector<amount> supply = lower_bounds();
      const auto suffices = [&](bool only_surely) {
        std::vector<amount> demand;
        term is_counted = terms_.truth(true);
        for (const portion &other : llvm::concat<const portion>(asked_.wanted, asked_.spent))
          is_counted =
              add_demand(other, &other == &each ? first : any_holder(other), only_surely, demand) && is_counted;
        return implies(covers(each, first), is_counted && is_at_most(demand, supply));
      };
      if (!holds(suffices(false)))
        return shortfall{index, offset_, is_exact_ ? refute(suffices(true)) : std::nullopt};
    }
    return std::nullopt;
  }

private:
  bool holds(term formula) { return formula->is_true() || !prove(memory_, {asked_.at, 0, formula}); }

  std::optional<valuation> refute(term formula) {
    const term core = !formula && memory_.past.reaches(with_, asked_.at, with_.own(), asked_.at.counters);
    const term question = core && premise_of(with_.launch, memory_.past.run, asked_.at, {core});
    if (core->is_opaque || is_approximate(with_.launch, core))
      return std::nullopt;
    for (const term wish : {smallness(with_.launch, question, 64), terms_.truth(true)})
      if (solution found = with_.launch.oracle.solve(question && wish); found.is == answer::possible)
        return std::move(found.values);
    return std::nullopt;
  }

  term extent_of(unsigned id) const { return id < 3 ? with_.launch.groups[id] : with_.launch.items[id - 3]; }

  bool ranges_over(const portion &of, unsigned id) const {
    return of.among != crowd::own && (id >= 3 || of.among == crowd::launch) && memory_.may_differ(*of.target, id);
  }

  static bool depends_on(const portion &of, term symbol) {
    return llvm::any_of(std::array{of.guard, of.offset, of.numerator, of.denominator},
                        [&](term part) { return mentions(part, symbol); });
  }

  /// Whether the copies for different values of an id may differ.
  bool varies_with(const portion &of, unsigned id) const {
    return ranges_over(of, id) && (depends_on(of, with_.own()[id]) || depends_on(of, with_.launch.first.self));
  }

  /// How many copies are the same, since they differ only in ids that have no part in them.
  term copies_of(const portion &of) const {
    term count = terms_.constant(1);
    for (unsigned id = 0; id < 6; ++id)
      if (ranges_over(of, id) && !varies_with(of, id))
        count = count * extent_of(id);
    return count;
  }

  holder any_holder(const portion &of) {
    const auto like = [&](term symbol) { return with_.variable(to_string(symbol), symbol->range); };
    holder made{with_.own(), llvm::map_to_vector<4>(of.variables, like)};
    for (unsigned id = 0; id < 6; ++id)
      if (varies_with(of, id))
        made.ids[id] = like(made.ids[id]);
    return made;
  }

  substitution view_of(const portion &of, const holder &by) {
    substitution theirs = with_.as_item(by.ids);
    for (const auto [variable, value] : llvm::zip(of.variables, by.values))
      theirs.set(variable, value);
    return theirs;
  }

  term covers(const portion &of, const holder &by) {
    substitution theirs = view_of(of, by);
    const term start = theirs(of.offset), bytes = theirs(of.bytes);
    term_list tests{with_.is_valid(by.ids), theirs(of.guard),
                    bytes == terms_.constant(grain_) ? equal(start, offset_)
                                                     : start <= offset_ && offset_ < start + bytes};
    for (const auto [variable, value] : llvm::zip(of.variables, by.values))
      tests.push_back(within(value, variable->range));
    return conjoin(terms_, tests);
  }

  amount amount_of(const portion &of, const holder &by, term condition, term copies) {
    substitution theirs = view_of(of, by);
    const term numerator = theirs(of.numerator) * copies,
               denominator = maximum(theirs(of.denominator), terms_.constant(1));
    return numerator == denominator ? amount{condition, terms_.constant(1), terms_.constant(1)}
                                    : amount{condition, numerator, denominator};
  }

  /// Returns the condition under which what it adds is no less than the truth. `only_surely` makes it no more.
  term add_demand(const portion &of, const holder &first, bool only_surely, std::vector<amount> &demand) {
    const term hit = covers(of, first), is_proper = implies(hit, view_of(of, first)(of.denominator) >= 1);
    const holder second = any_holder(of);
    // The ids from `loose` up to `tight` are left to differ.
    const auto are_same = [&](unsigned loose, unsigned tight) {
      term_list tests;
      for (unsigned id = 0; id < 6; ++id)
        if (id < loose || id >= tight)
          tests.push_back(equal(first.ids[id], second.ids[id]));
      for (const auto [mine, theirs] : llvm::zip(first.values, second.values))
        tests.push_back(equal(mine, theirs));
      return conjoin(terms_, tests);
    };
    if (only_surely) {
      demand.push_back(amount_of(of, first, hit, copies_of(of)));
      demand.push_back(amount_of(of, second, covers(of, second) && !are_same(0, 0), copies_of(of)));
      return is_proper;
    }
    for (const auto &[loose, tight] : {std::pair(0U, 0U), std::pair(3U, 6U), std::pair(0U, 3U), std::pair(0U, 6U)}) {
      term copies = copies_of(of);
      for (unsigned id = loose; id < tight; ++id)
        copies = varies_with(of, id) ? copies * extent_of(id) : copies;
      // The holder is arbitrary, so it may be the one with the largest fraction.
      if (of.numerator->range.high < 0 || holds(implies(hit && covers(of, second), are_same(loose, tight)))) {
        demand.push_back(amount_of(of, first, hit, copies));
        return is_proper;
      }
    }
    return !hit;
  }

  std::vector<holder> guess_holders(const portion &of) {
    term_list unknowns = of.variables;
    for (unsigned id = 0; id < 6; ++id)
      if (varies_with(of, id))
        unknowns.push_back(with_.own()[id]);
    if (unknowns.empty())
      return {{with_.own(), {}}};
    term_list premises = conjuncts_of(of.guard && conjoin(terms_, with_.launch.facts));
    llvm::erase_if(premises, [&](term each) { return with_.is_data(each); });
    const inverse back = memory_.invert(of.offset, of.guard, conjoin(terms_, premises), unknowns);
    is_exact_ &= back.is_exact && of.bytes == terms_.constant(grain_);
    std::vector<holder> found{{item_of(back.at(offset_, with_.own())), back.at(offset_, of.variables)}};
    if (!back.is_exact && of.variables.size() == asked_.at.counters.size())
      found.push_back({with_.own(), asked_.at.counters});
    return found;
  }

  std::vector<amount> lower_bounds() {
    const term one = terms_.constant(1);
    if (const term length = asked_.wanted[0].target->bytes; !asked_.held)
      return {{length.exists() ? offset_ >= 0 && offset_ < refreshed(length) : terms_.truth(true), one, one}};
    std::vector<amount> supply;
    for (const portion &each : *asked_.held) {
      term is_found = terms_.truth(false);
      for (const holder &by : guess_holders(each)) {
        const term hit = covers(each, by) && view_of(each, by)(each.denominator) >= 1;
        supply.push_back(amount_of(each, by, hit && !is_found, copies_of(each)));
        is_found = is_found || hit;
      }
    }
    return supply;
  }

  /// A negative numerator stands for some fraction that is small enough.
  term is_at_most(llvm::ArrayRef<amount> demand, llvm::ArrayRef<amount> supply) {
    llvm::SmallSetVector<term, 4> denominators;
    for (const amount &each : llvm::concat<const amount>(demand, supply))
      if (!each.condition->is_false())
        denominators.insert(each.denominator);
    const auto total = [&](llvm::ArrayRef<amount> parts) {
      std::pair sum(terms_.constant(0), terms_.truth(false));
      for (const amount &each : parts) {
        term scaled = each.numerator;
        for (const term other : denominators)
          scaled = other == each.denominator ? scaled : scaled * other;
        sum = {sum.first + choice(each.condition && each.numerator >= 1, scaled, terms_.constant(0)),
               sum.second || (each.condition && each.numerator <= -1)};
      }
      return sum;
    };
    const auto [needed, needs_some] = total(demand);
    const auto [there, has_some] = total(supply);
    return needed <= there && implies(needs_some, needed < there || (has_some && needed <= 0));
  }

  writers &memory_;
  logic &with_;
  term_store &terms_;
  const balance &asked_;
  wide grain_ = 0;       ///< divides every offset and size
  term offset_;          ///< of the bytes that are asked about
  bool is_exact_ = true; ///< no more is held than `lower_bounds` says
};

} // namespace

std::optional<shortfall> find_shortfall(writers &memory, const balance &asked) {
  return accountant(memory, asked).check();
}

} // namespace sheath::verify::contract
