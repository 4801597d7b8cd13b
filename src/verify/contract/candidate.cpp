// The solver is asked for plain values, one wish after another: a small launch, and arrays that are constant or rise
// evenly. Such values are the likeliest to meet a universal condition at the indices that the solver has not seen.
#include "verify/contract/candidate.hpp"

#include "verify/trace/layout.hpp"

#include <random>

namespace sheath::verify::contract {
namespace {

constexpr unsigned most_float_trials = 60;

/// Null unless it is an element of memory as that is at the start.
const content *content_of(const world &launch, term atom) {
  const auto known = launch.contents.find(atom->kind == op::apply ? static_cast<unsigned>(atom->value) : ~2U);
  return known != launch.contents.end() ? &known->second : nullptr;
}

/// Nothing unless it is the level of a floating-point number, which is how a conversion to an integer sees that.
std::optional<real_number> converted_by(const world &launch, term part) {
  for (const real_number &known : llvm::make_second_range(launch.reals)) {
    if (part->kind != op::apply || known.level->kind != op::apply || known.level->value != part->value)
      continue;
    for (const term test : subterms(known.is_nan))
      if (test->kind == op::apply && test->operands == known.level->operands)
        return real_number{part, rebuild(*part->store, test, part->operands) >= 1, known.type};
  }
  return std::nullopt;
}

term is_true_level(const real_number &converted, term bits) {
  const double number = bits->is_constant() ? real_from(bits->value, converted.type).convertToDouble() : NAN;
  return std::abs(number) < 0x1p60
             ? equal(converted.level, static_cast<wide>(std::floor(number) + std::ceil(number))) && !converted.is_nan
             : bits->store->truth(false);
}

/// One member of each element of an array.
struct column {
  wide stride = 0, place = 0;
  term_list atoms{}; ///< in the order of their offsets
  term slope{};      ///< from one element to the next
};

class wisher {
public:
  wisher(writers &memory, term question) : memory_(memory), with_(memory.with), question_(question), parts_(question) {}

  bool solve(llvm::ArrayRef<term> conditions) {
    for (const term extent : llvm::concat<term>(with_.launch.groups, with_.launch.items))
      wish_small(extent);
    if (!wish(with_.terms.truth(true)))
      return false;
    find_columns();
    for (column &each : llvm::make_second_range(columns))
      wish_even(each);
    wish_true_arithmetic(conditions);
    for (const column &each : llvm::make_second_range(columns))
      wish_small(each.atoms[0]);
    for (const term each : parts_)
      if (each->kind == op::symbol && with_.launch.region_at(each) == nullptr)
        wish_small(each);
    for (column &each : llvm::make_second_range(columns))
      sort(each);
    return is_true_to_floats_ && !has_two_views();
  }

  wide value_of(term part) const { return evaluate(part, *values_); }
  wide offset_of(term atom) const { return value_of(atom->operands[0]) * content_of(with_.launch, atom)->scale; }
  const subterms &parts() const { return parts_; }

  llvm::MapVector<std::tuple<const region *, unsigned, std::uint64_t>, column> columns;

private:
  bool wish(term condition) {
    if (!values_ || value_of(condition) == 0) {
      solution found = with_.launch.oracle.solve_linear(question_ && condition);
      if (found.is == answer::undecided && (!found.values.empty() || condition->is_true()))
        found = with_.launch.oracle.solve(question_ && condition);
      if (found.is != answer::possible)
        return false;
      values_ = std::move(found.values);
    }
    question_ = question_ && condition;
    return true;
  }

  void wish_small(term value) {
    if (!wish(equal(value, value->range.nearest(0))) && !wish(within(value, {-2, 2})))
      wish(within(value, {-300, 300}));
  }

  void sort(column &each) const {
    llvm::stable_sort(each.atoms, [&](term a, term b) { return offset_of(a) < offset_of(b); });
  }

  void find_columns() {
    for (const term each : parts_) {
      if (const content *held = content_of(with_.launch, each)) {
        const wide stride = held->of->holds_argument ? held->of->bytes->value : held->of->element_size;
        const wide place = floor_modulo(offset_of(each), stride);
        columns.try_emplace({held->of, held->bytes, place}, column{stride, place}).first->second.atoms.push_back(each);
      }
    }
  }

  /// Whether a byte is read in words of two sizes, which the solver takes for different memory.
  bool has_two_views() const {
    return llvm::any_of(columns, [&](const auto &wide_one) {
      const auto [target, bytes, place] = wide_one.first;
      return llvm::any_of(columns.keys(), [&](const auto &other) {
        return other != wide_one.first && std::get<0>(other) == target && std::get<2>(other) - place < bytes;
      });
    });
  }

  void wish_even(column &each) {
    const term first = each.atoms[0];
    const auto number_of = [&](term atom) {
      return quotient(atom->operands[0] * content_of(with_.launch, atom)->scale, each.stride);
    };
    const auto rises_by = [&](term slope) {
      term_list tests;
      for (const term atom : each.atoms) {
        // Fixed indices keep the product linear.
        const term distance = number_of(atom) - number_of(first);
        const term fixed = slope->is_constant() ? distance : with_.terms.constant(value_of(distance));
        tests.append({equal(distance, fixed), equal(atom, first + slope * fixed)});
      }
      each.slope = slope;
      return wish(conjoin(with_.terms, tests));
    };
    if (rises_by(with_.terms.constant(0)) || rises_by(with_.terms.constant(1)) ||
        rises_by(with_.variable("a slope", word_range(32))))
      return;
    each.slope = with_.terms.constant(0);
    sort(each);
    for (const auto [before, after] : llvm::zip(each.atoms, llvm::drop_begin(each.atoms)))
      wish(equal(before, after));
  }

  const llvm::Type *operand_type(term application) const {
    return with_.meaning_of(application).operation->getOperand(0)->getType()->getScalarType();
  }

  /// Round numbers, and those at and beside the bounds that the conditions have.
  std::vector<double> likely_numbers(llvm::ArrayRef<term> conditions) const {
    std::vector<double> found{0, 1, 0.5, 2, -1, 100};
    for (const term part : subterms(conjoin(with_.terms, conditions))) {
      for (const term bound : with_.meaning_of(part).is == sense::comparison ? part->operands : term_list())
        for (const double factor : {1.0, 1.001, 0.999})
          if (bound->is_constant())
            found.push_back(factor * real_from(bound->value, operand_type(part)).convertToDouble());
    }
    for (const term each : parts_)
      if (converted_by(with_.launch, each))
        found.push_back(static_cast<double>(value_of(each)) / 2);
    return found;
  }

  /// The variables and elements that arithmetic or a conversion takes, each with its type if that is not an integer.
  llvm::MapVector<term, const llvm::Type *> operands_of(llvm::ArrayRef<term> operations) const {
    llvm::MapVector<term, const llvm::Type *> found;
    const auto add = [&](term operand, const llvm::Type *type) {
      const bool is_real = type->isFloatingPointTy();
      if (!operand->is_constant() && !llvm::is_contained(operations, operand))
        found[is_real ? congruent(operand, power_of_two(bits_of(type))) : operand] = is_real ? type : nullptr;
    };
    for (const term operation : operations)
      for (const term each : operation->operands)
        add(each, operand_type(operation));
    for (const term each : parts_)
      if (const std::optional<real_number> converted = converted_by(with_.launch, each))
        add(each->operands[0], converted->type);
    return found;
  }

  /// To the solver, floating-point arithmetic may give anything. So operands are tried, with their real results.
  void wish_true_arithmetic(llvm::ArrayRef<term> conditions) {
    const term_list operations =
        llvm::filter_to_vector<4>(parts_, [&](term each) { return with_.meaning_of(each).is == sense::floating; });
    const auto operands = operands_of(operations);
    const std::vector<double> numbers = likely_numbers(conditions);
    for (unsigned trial = 0; trial < most_float_trials && !operands.empty(); ++trial) {
      fixed_values fixed{.contents = [](term atom) { return atom; }, .seeks_launch = true};
      term_list tests;
      for (const auto &[each, type] : operands) {
        // First all operands are alike. Later each variable or array has a number of its own, or keeps the solver's.
        std::seed_seq seed{trial, static_cast<unsigned>(each->value)};
        const std::size_t index = trial < numbers.size() ? trial : std::minstd_rand(seed)() % (numbers.size() + 2);
        const term value = type == nullptr || index >= numbers.size()
                               ? with_.terms.constant(value_of(each))
                               : wrapped(with_.terms.constant(nearest_real(numbers[index], type)),
                                         word_range(bits_of(type), each->range.low >= 0));
        tests.push_back(equal(each, fixed.atoms[each] = value));
      }
      simplifier computed(memory_, {}, std::move(fixed));
      for (const term operation : operations)
        tests.push_back(equal(operation, computed(operation)));
      for (const term each : parts_)
        if (const std::optional<real_number> converted = converted_by(with_.launch, each))
          tests.push_back(is_true_level(*converted, computed(each->operands[0])));
      if (wish(conjoin(with_.terms, tests)))
        return;
    }
    is_true_to_floats_ = llvm::none_of(parts_, [&](term each) { return converted_by(with_.launch, each).has_value(); });
  }

  writers &memory_;
  logic &with_;
  term question_;
  const subterms parts_;
  std::optional<valuation> values_;
  bool is_true_to_floats_ = true;
};

} // namespace

std::optional<candidate> candidate::of(writers &memory, term question, llvm::ArrayRef<term> conditions) {
  logic &with = memory.with;
  wisher plain(memory, question);
  if (!plain.solve(conditions))
    return std::nullopt;
  const auto value_of = [&](term part) { return with.terms.constant(plain.value_of(part)); };
  candidate made(memory);
  for (const term each : free_symbols(with, question && conjoin(with.terms, conditions)))
    if (each->varies == variation::none)
      made.atoms_[each] = value_of(each);
  // A function that no simplifier computes may be any.
  for (const term each : plain.parts()) {
    const sense is = with.meaning_of(each).is;
    if (each->kind == op::apply && (is == sense::none || is == sense::floating) && !content_of(with.launch, each))
      made.atoms_[rebuild(with.terms, each, llvm::map_to_vector(each->operands, value_of))] = value_of(each);
  }

  // An element follows on from the nearest one before it that the solver has seen.
  for (const auto &[key, each] : plain.columns) {
    term word;
    for (const term atom : each.atoms) {
      const wide start = plain.offset_of(atom);
      const term next = value_of(atom) + value_of(each.slope) * quotient(made.offset_ - start, each.stride);
      word = word.exists() && word != next ? choice(made.offset_ >= start, next, word) : next;
    }
    const array in{std::get<0>(key), std::get<1>(key)};
    const term others = made.word_at(in, made.offset_);
    made.words_[in] = choice(equal(modulo(made.offset_, each.stride), each.place), word, others);
  }
  return made;
}

term candidate::word_at(array in, term offset) const {
  substitution here;
  here.set(offset_, offset);
  return words_.contains(in) ? here(words_.at(in)) : memory_.with.terms.constant(0);
}

fixed_values candidate::as_fixed() const {
  const auto contents = [this](term atom) {
    const content &held = *content_of(memory_.with.launch, atom);
    return wrapped(word_at({held.of, held.bytes}, atom->operands[0] * held.scale),
                   memory_.with.terms.declaration_of(atom).range);
  };
  return {.atoms = atoms_, .contents = contents, .seeks_launch = true};
}

bool candidate::mend(llvm::ArrayRef<term> premises, term conclusion) {
  logic &with = memory_.with;
  simplifier with_any_memory(memory_, {}, {.atoms = atoms_}), as_it_is(memory_, {}, as_fixed());
  const term test = with_any_memory(conclusion);
  const term excess = test->kind == op::equals ? test->operands[0] - test->value : excess_of(test);
  for (const term atom : excess.exists() ? subterms(excess) : subterms()) {
    const content *held = content_of(with.launch, atom);
    if (held == nullptr || atom->operands[0]->is_opaque)
      continue;
    const auto [factor, rest] = factor_out(congruent(excess, power_of_two(8 * held->bytes)), atom);
    if (!factor->is_constant() || magnitude(factor->value) != 1)
      continue;
    const term offset = atom->operands[0] * held->scale;
    const term_list unknowns = llvm::filter_to_vector<4>(free_symbols(with, offset),
                                                         [](term each) { return each->varies != variation::none; });
    substitution there = substitution_for(guess_solutions(congruent(offset, power_of_two(32)), offset_, unknowns)[0]);
    const term applies = there(as_it_is(conjoin(with.terms, premises) && !conclusion) && equal(offset, offset_));
    const array in{held->of, held->bytes};
    const term word = choice(applies, there(as_it_is(-rest * factor)), word_at(in, offset_));
    // Memory must not be defined by itself, nor depend on who reads it.
    if (llvm::any_of(subterms(word), [&](term part) {
          const sense is = with.meaning_of(part).is;
          return (part->kind == op::symbol && part != offset_) || (is != sense::none && is != sense::floating);
        }))
      continue;
    words_[in] = word;
    return true;
  }
  return false;
}

} // namespace sheath::verify::contract
