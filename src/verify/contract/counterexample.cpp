#include "verify/contract/counterexample.hpp"

#include "verify/check/inquiry.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify::contract {
namespace {

constexpr wide most_items = 4096;
constexpr std::size_t most_elements = 8;

std::string number_text(wide bits, const llvm::Type *real) {
  return real == nullptr ? to_string(bits) : real_text(bits, real);
}

llvm::StringRef when_of(const meaning &state) {
  return state.position == 0 ? " at the start" : state.is == sense::state && !state.position ? " before" : " here";
}

subterms parts_of(const doubt &left) {
  subterms parts(left.conclusion);
  for (const term each : left.premises)
    parts.add(each);
  return parts;
}

/// What fills the memory, and the floating-point arguments, that matter to nothing that the solver saw.
enum class filling { scattered, only_scattered, far_apart, zeros };

/// A launch in which every argument and every byte has a value.
class evaluation {
public:
  evaluation(writers &memory, valuation given, filling rest)
      : values(std::move(given)), memory_(memory), with_(memory.with), rest_(rest) {
    for (const auto &[atom, value] : values)
      if (const std::optional<element> where = element_of(atom);
          where && (rest == filling::scattered || rest == filling::zeros) &&
          (rest == filling::zeros || !with_.float_contents.contains(where->target)))
        set(*where, value);
  }

  valuation values;

  std::optional<std::string> refute(const statement &goal, const doubt &left, llvm::ArrayRef<term> arguments,
                                    const ir::kernel &kernel) {
    for (const auto [formal, value] : llvm::zip(kernel.function->args(), arguments))
      if (formal.getType()->isFloatingPointTy() && value->kind == op::symbol && rest_ != filling::zeros)
        values[value] = nearest_real(1.25 + 0.5 * formal.getArgNo(), formal.getType());
    simplifier simplest = evaluator(goal, left, arguments);
    simplest.allow_work(20'000'000);
    const auto holds = [&](term condition) { return simplest(condition)->is_true(); };
    if (!llvm::all_of(with_.launch.facts, holds) || !holds(goal.guard) || !llvm::all_of(left.premises, holds) ||
        !holds(!left.conclusion))
      return std::nullopt;
    const std::string elements = describe_elements(left.conclusion, simplest);
    for (const statement &each : memory_.past.hypotheses)
      if (!each.is_hint && (each.is_assumed || each.position < goal.position) && !holds_for_all(each, simplest))
        return std::nullopt;
    return describe_launch(with_, kernel, arguments, values,
                           !memory_.past.is_alone && with_.depends_on_item(goal.formula)) +
           describe_variables(with_, left, values) + elements;
  }

private:
  struct element {
    const region *target;
    std::vector<wide> owner; ///< which copy of the region, or which state
    wide offset;
    unsigned bytes;
  };

  std::optional<element> element_of(term atom) const {
    if (atom->kind != op::apply)
      return std::nullopt;
    if (const region *target =
            with_.meaning_of(atom).is == sense::load ? with_.launch.region_in(atom->operands[1]) : nullptr)
      return element{target,
                     {-1, atom->operands[0]->value},
                     evaluate(atom->operands[1] - target->base, values),
                     with_.meaning_of(atom).bits / 8};
    const auto known = with_.launch.contents.find(static_cast<unsigned>(atom->value));
    if (known == with_.launch.contents.end())
      return std::nullopt;
    element found{known->second.of, {}, evaluate(atom->operands[0], values) * known->second.scale, known->second.bytes};
    for (const term each : llvm::drop_begin(atom->operands))
      found.owner.push_back(evaluate(each, values));
    return found;
  }

  /// Returns what the element holds, which is `value` in the bytes that had none.
  wide set(const element &where, wide value) {
    wide actual = 0;
    for (unsigned index = 0; index < where.bytes; ++index)
      actual += wide{bytes_
                         .try_emplace({where.target, where.owner, where.offset + index},
                                      static_cast<std::uint8_t>(value >> 8 * index))
                         .first->second}
                << 8 * index;
    return actual;
  }

  term content(term atom) {
    const std::optional<element> where = element_of(atom);
    if (!where ||
        llvm::any_of(
            llvm::drop_begin(atom->operands, with_.meaning_of(atom).is == sense::load ? 1 : 0), [&](term each) {
              return !(with_.launch.region_in(each) != nullptr ? each - where->target->base : each)->is_constant();
            }))
      return atom;
    const wide scattered =
        rest_ == filling::zeros
            ? 0
            : 1 + floor_modulo((where->offset / where->bytes + 3 * where->target->base->id) * 37, 89);
    // Rounding shows best where large numbers cancel.
    const double number =
        rest_ == filling::far_apart
            ? std::array{1e20, -1e20, 1.0}[floor_modulo(where->offset / where->bytes + where->target->base->id, 3)]
            : static_cast<double>(scattered) / 10;
    const llvm::Type *real = with_.float_contents.lookup(where->target);
    const bool is_real = real != nullptr && bits_of(real) == 8 * where->bytes;
    const term value = wrapped(with_.terms.constant(set(*where, is_real ? nearest_real(number, real) : scattered)),
                               with_.terms.declaration_of(atom).range);
    if (with_.meaning_of(atom).is != sense::load && !memory_.past.written.contains(where->target))
      describe(*where->target, where->offset, value->value, "");
    return value;
  }

  simplifier evaluator(const statement &goal, const doubt &left, llvm::ArrayRef<term> arguments) {
    subterms parts = parts_of(left);
    for (const term each :
         llvm::concat<const term>(arguments, llvm::ArrayRef(with_.launch.facts), llvm::ArrayRef(with_.launch.groups),
                                  llvm::ArrayRef(with_.launch.items)))
      parts.add(each);
    parts.add(goal.guard);
    for (const term each : with_.own())
      parts.add(each);
    for (const statement &each : memory_.past.hypotheses)
      parts.add(each.formula);
    for (const member &each : llvm::make_second_range(with_.launch.members))
      parts.add(each.value);
    fixed_values fixed{.contents = [this](term atom) { return content(atom); }};
    term_list pointers;
    for (const term each : free_symbols(with_, parts)) {
      if (with_.launch.region_at(each) != nullptr)
        pointers.push_back(each >= 1);
      else if (each != with_.now && each != with_.launch.first.self)
        fixed.atoms[each] = with_.terms.constant(evaluate(each, values));
    }
    return {memory_, pointers, std::move(fixed)};
  }

  bool holds_for_all(const statement &known, simplifier &simplest) {
    const term formula = implies(known.guard, known.formula);
    if (!known.is_assumed || memory_.past.is_alone || !with_.depends_on_item(formula))
      return simplest(formula)->is_true();
    std::vector<wide> extents;
    wide count = 1;
    for (const term each : llvm::concat<term>(with_.launch.groups, with_.launch.items))
      count = std::min(count * extents.emplace_back(evaluate(each, values)), most_items + 1);
    if (count > most_items)
      return !formula->is_opaque && simplest(formula)->is_true();
    for (wide number = 0; number < count; ++number) {
      item ids;
      for (wide rest = number; const auto [id, extent] : llvm::zip(ids, extents))
        id = with_.terms.constant(std::exchange(rest, rest / extent) % extent);
      if (!simplest(with_.as_item(ids)(formula))->is_true())
        return false;
    }
    return true;
  }

  void describe(const region &target, wide offset, wide value, llvm::StringRef when) {
    const llvm::Type *real = with_.float_contents.lookup(&target);
    std::string text =
        element_text(target, with_.terms.constant(offset)) + " = " + number_text(value, real) + when.str();
    if (!llvm::is_contained(elements_, text))
      elements_.insert(when.empty() ? elements_.end() : elements_.begin(), std::move(text));
  }

  /// What the clause finds in memory, and what the kernel has read on the way there.
  std::string describe_elements(term clause, simplifier &simplest) {
    for (const term each : subterms(clause)) {
      const region *target =
          with_.meaning_of(each).is == sense::load ? with_.launch.region_in(each->operands[1]) : nullptr;
      const term offset = target != nullptr ? simplest(each->operands[1] - target->base) : term();
      if (offset.exists() && offset->is_constant() && simplest(each)->is_constant())
        describe(*target, offset->value, simplest(each)->value, when_of(with_.meaning_of(each->operands[0])));
    }
    const bool has_more = elements_.size() > most_elements;
    elements_.resize(std::min(elements_.size(), most_elements));
    return elements_.empty() ? "" : "; " + llvm::join(elements_, ", ") + (has_more ? " and more" : "");
  }

  writers &memory_;
  logic &with_;
  filling rest_;
  std::map<std::tuple<const region *, std::vector<wide>, wide>, std::uint8_t> bytes_;
  std::vector<std::string> elements_;
};

} // namespace

term smallness(const world &launch, term question, wide limit) {
  term_list limits;
  for (const term part : subterms(question)) {
    const bool is_content = part->kind == op::apply && launch.contents.contains(static_cast<unsigned>(part->value));
    const interval wanted{is_content ? -limit : 0, llvm::is_contained(launch.groups, part) ? limit / 8 : limit};
    if ((is_content ||
         (part->kind == op::symbol && part->varies == variation::none && launch.region_at(part) == nullptr)) &&
        !intersection(wanted, part->range).is_empty() && part->range.high != power_of_two(48))
      limits.push_back(within(part, wanted));
  }
  return conjoin(*question->store, limits);
}

std::vector<valuation> likely_values(writers &memory, const statement &goal, const doubt &left) {
  logic &with = memory.with;
  term_list plain =
      with.launch.facts.empty() ? term_list() : term_list(with.launch.facts.begin(), with.launch.facts.end());
  plain.append(conjuncts_of(goal.guard));
  plain.append(left.premises);
  llvm::erase_if(plain, [&](term each) { return with.is_data(each); });
  std::vector<valuation> found;
  const auto add_small = [&](term question) {
    for (const wide limit : {16, 300, 4096})
      if (solution one = with.launch.oracle.solve_linear(question && smallness(with.launch, question, limit));
          !one.values.empty()) {
        const bool is_real = llvm::all_of(plain, [&](term each) { return evaluate(each, one.values) != 0; });
        if (!is_real && subterms(question).size() < 2000)
          one = with.launch.oracle.solve(question && smallness(with.launch, question, limit));
        if (!one.values.empty())
          return found.push_back(std::move(one.values));
      }
  };
  if (left.question.exists())
    add_small(left.question);
  if (!left.values.empty())
    found.push_back(left.values);
  // Most faults show in a work-item that is neither first nor last, in a launch that is not tiny.
  for (const wide least_argument : {2, 21}) {
    term varied = conjoin(with.terms, plain);
    subterms parts(varied);
    for (const store &each : memory.past.stores)
      parts.add(each.guard);
    for (const term each : parts) {
      if (each->kind != op::symbol || with.launch.region_at(each) != nullptr)
        continue;
      const bool is_extent =
          llvm::is_contained(with.launch.groups, each) || llvm::is_contained(with.launch.items, each);
      const wide least = (is_extent ? 2 : least_argument) + each->id % 3;
      const term wish = each->varies != variation::none ? each >= 1 : within(each, {least, 2 * least});
      if (with.launch.oracle.solve_linear(varied && wish).is == answer::possible)
        varied = varied && wish;
    }
    add_small(varied);
  }
  return found;
}

std::optional<std::string> find_counterexample(writers &memory, const statement &goal, const doubt &left,
                                               llvm::ArrayRef<term> arguments, const ir::kernel &kernel) {
  for (const valuation &values : likely_values(memory, goal, left))
    for (const filling rest : {filling::scattered, filling::only_scattered, filling::far_apart, filling::zeros})
      if (std::optional<std::string> text = evaluation(memory, values, rest).refute(goal, left, arguments, kernel))
        return text;
  return std::nullopt;
}

std::string describe_launch(logic &with, const ir::kernel &kernel, llvm::ArrayRef<term> arguments,
                            const valuation &values, bool names_item) {
  const world &launch = with.launch;
  const auto coordinates = [&](llvm::ArrayRef<term> ids, llvm::ArrayRef<term> extents) {
    while (ids.size() > 1 && evaluate(extents[ids.size() - 1], values) == 1)
      ids = ids.drop_back();
    const std::string text =
        llvm::join(llvm::map_range(ids, [&](term each) { return to_string(evaluate(each, values)); }), ",");
    return ids.size() > 1 ? '(' + text + ')' : text;
  };
  std::string text =
      "with grid " + coordinates(launch.groups, launch.groups) + ", block " + coordinates(launch.items, launch.items);
  if (names_item)
    text = "in work-item " + coordinates(launch.first.local, launch.items) + " of group " +
           coordinates(launch.first.group, launch.groups) + ", " + text;
  for (const auto [formal, source, value] : llvm::zip(kernel.function->args(), kernel.parameters, arguments))
    if (formal.getType()->isIntegerTy() || formal.getType()->isFloatingPointTy())
      if (!formal.use_empty() && !source.name.empty())
        text += ", " + source.name + " = " +
                number_text(evaluate(value, values), formal.getType()->isIntegerTy() ? nullptr : formal.getType());
  for (const term each : llvm::make_second_range(with.ghost_parameters))
    text += ", " + to_string(each) + " = " + to_string(evaluate(each, values));
  return text;
}

std::string describe_variables(logic &with, const doubt &left, const valuation &values) {
  std::string text;
  for (const term each : free_symbols(with, parts_of(left)))
    if (each->id > with.now->id && each->varies != variation::none &&
        llvm::is_contained(with.contracts.names, to_string(each)))
      text += ", " + to_string(each) + " = " + to_string(evaluate(each, values));
  return text;
}

} // namespace sheath::verify::contract
