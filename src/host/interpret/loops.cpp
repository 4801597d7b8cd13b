// Loops. A round is run on a state that stands for the start of every round: each number that changes is a symbol.
#include "host/comparison.hpp"
#include "host/interpret/interpreter.hpp"

namespace sheath::host {
namespace {

/// A number that changes from round to round.
struct loop_variable {
  term *symbol = nullptr;
  const term *first = nullptr;
  const term *next = nullptr; ///< its value in the following round; null if not known
};

/// Finds what holds of a loop's variables, given the conditions under which one round leads to another.
class induction {
public:
  induction(term_pool &terms, unsigned newest_invariant, llvm::ArrayRef<const term *> conditions)
      : terms_(terms), newest_invariant_(newest_invariant), conditions_(conditions) {}

  void describe(llvm::ArrayRef<loop_variable *> variables) {
    const loop_variable *counter = nullptr;
    for (loop_variable *each : variables) {
      if (each->next == nullptr)
        continue;
      const bool exact = list_values(*each) || bound_linear(*each);
      if (exact && counter == nullptr && decides_alone(*each)) {
        each->symbol->source = origin::counter;
        counter = each;
      }
    }
    const auto unit = counter == nullptr ? std::nullopt : constant_of(stride_of(*counter));
    if (unit != 1 && unit != -1)
      return;
    for (loop_variable *each : variables)
      if (each != counter && stride_of(*each) != nullptr && each->symbol->type.bits <= 64 &&
          (counter->symbol->type.bits >= 32 || counter->symbol->type.bits >= each->symbol->type.bits))
        tie(*each, *counter);
  }

private:
  static constexpr std::size_t most_values = 40;

  bool is_invariant(const term *number) const { return number->newest_symbol <= newest_invariant_; }

  /// Whether `variable` is the only thing in `number` that changes from round to round.
  bool varies_only_with(const term *number, const loop_variable &variable) const {
    bool only = true;
    for_each_symbol(number, [&](const term &each) { only &= &each == variable.symbol || is_invariant(&each); });
    return only;
  }

  static bool mentions(const term *number, const loop_variable &variable) {
    return mentions_symbol(number, *variable.symbol);
  }

  bool is_only_compared(const loop_variable &variable) const {
    return llvm::all_of(conditions_,
                        [&](const term *each) { return !mentions(each, variable) || as_comparison(each); });
  }

  /// Whether nothing but this variable, and the world outside, can end the loop.
  bool decides_alone(const loop_variable &variable) const {
    return llvm::all_of(conditions_, [&](const term *condition) {
      bool from_outside = true;
      for_each_symbol(condition, [&](const term &each) { from_outside &= each.source == origin::input; });
      return from_outside || varies_only_with(condition, variable);
    });
  }

  /// What must hold of a round in which `variable` is `given`, for another round to follow.
  const term *continues(const loop_variable &variable, const term *given) {
    const term *all = terms_.truth(true);
    for (const term *condition : conditions_)
      if (mentions(condition, variable) && varies_only_with(condition, variable))
        all = both(all, terms_.substitute(condition, variable.symbol, given));
    return all;
  }

  const term *stride_of(const loop_variable &variable) {
    const term *next = variable.next;
    if (next == nullptr || (next->kind != op::add && next->kind != op::subtract) ||
        next->operands[0] != variable.symbol || !is_invariant(next->operands[1]))
      return nullptr;
    if (next->kind == op::add)
      return next->operands[1];
    return terms_.apply(op::subtract, terms_.constant(0, next->type), next->operands[1]);
  }

  /// For a variable that takes few values, each computed from the last, such as one that doubles.
  bool list_values(const loop_variable &variable) {
    if (variable.symbol->type.is_signed && variable.symbol->type.bits >= 32 && stride_of(variable) != nullptr)
      return false;
    llvm::SmallVector<const term *> values;
    const term *fact = terms_.truth(false), *reached = terms_.truth(true);
    for (const term *now = variable.first; !llvm::is_contained(values, now) && constant_of(reached) != 0;
         now = terms_.substitute(variable.next, variable.symbol, now)) {
      if (!constant_of(now) || values.size() == most_values || !varies_only_with(variable.next, variable))
        return false;
      values.push_back(now);
      fact = either(fact, terms_.apply(op::equal, variable.symbol, now));
      reached = continues(variable, now);
    }
    const auto [lowest, highest] = std::ranges::minmax(
        values, [&](const term *a, const term *b) { return constant_of(terms_.apply(op::less, a, b)) == 1; });
    variable.symbol->fact = both(both(at_most(lowest, variable.symbol), at_most(variable.symbol, highest)), fact);
    return is_only_compared(variable);
  }

  /// Whether an unsigned variable stays clear of wrapping round. Signed overflow is undefined, so it does not happen.
  bool cannot_wrap(const loop_variable &variable, const term *stride) {
    const number_type type = variable.symbol->type;
    const auto amount = constant_of(terms_.convert(stride, {type.bits, true}));
    if ((type.is_signed && type.bits >= 32) || (type.bits == 64 && amount > 0 && amount < (1 << 20)))
      return true;
    if (type.is_signed || !amount || *amount == 0)
      return false;
    return llvm::any_of(conditions_, [&](const term *each) {
      if (each->kind != op::less || each->operands[*amount > 0 ? 0 : 1] != variable.symbol)
        return false;
      const term *limit = each->operands[*amount > 0 ? 1 : 0];
      const auto known = constant_of(limit);
      return *amount == 1 || *amount == -1 || (*amount > 0 && known >= 0 && known < INT32_MAX && type.bits >= 32);
    });
  }

  /// Whether a value that passes the loop's tests shows that each value before it did.
  bool nears_its_limits(const loop_variable &variable, std::int64_t amount) const {
    return amount != 0 && llvm::all_of(conditions_, [&](const term *each) {
             const auto order = as_comparison(each);
             return !mentions(each, variable) || !order ||
                    is_plainly(amount > 0 ? order->low : order->high, *variable.symbol);
           });
  }

  /// For a variable that goes up or down by the same amount in each round.
  bool bound_linear(const loop_variable &variable) {
    const term *stride = stride_of(variable);
    if (stride == nullptr || !cannot_wrap(variable, stride))
      return false;
    const number_type type = variable.symbol->type;
    const term *now = variable.symbol, *first = variable.first;
    const term *amount = terms_.convert(terms_.convert(stride, {type.bits, true}), byte_count_type);
    const term *zero = terms_.constant(0);
    const term *gone =
        terms_.apply(op::subtract, terms_.convert(now, byte_count_type), terms_.convert(first, byte_count_type));
    const term *fact = terms_.select(terms_.apply(op::less, amount, zero), at_most(now, first), at_most(first, now));
    if (constant_of(amount) != 1 && constant_of(amount) != -1) {
      const term *in_step = both(terms_.negation(terms_.apply(op::equal, amount, zero)),
                                 terms_.apply(op::equal, terms_.apply(op::remainder, gone, amount), zero));
      fact = both(fact, constant_of(amount) ? in_step : either(terms_.apply(op::equal, now, first), in_step));
    }
    const term *went_on = continues(variable, terms_.apply(op::subtract, now, stride));
    if (!nears_its_limits(variable, constant_of(amount).value_or(0)))
      went_on = both(went_on, continues(variable, first));
    variable.symbol->fact = both(fact, either(terms_.apply(op::equal, now, first), went_on));
    return is_only_compared(variable);
  }

  /// A second linear variable is a function of the counter.
  void tie(const loop_variable &variable, const loop_variable &counter) {
    const number_type type = variable.symbol->type;
    if (counter.symbol->type.bits < type.bits && !cannot_wrap(counter, stride_of(counter)))
      return;
    const term *distance =
        terms_.apply(op::subtract, terms_.convert(counter.symbol, type), terms_.convert(counter.first, type));
    const term *rounds = terms_.apply(op::multiply, distance, terms_.convert(stride_of(counter), type));
    const term *sum = terms_.apply(op::add, variable.first, terms_.apply(op::multiply, rounds, stride_of(variable)));
    variable.symbol->fact = terms_.apply(op::equal, variable.symbol, sum);
    variable.symbol->source = origin::counter;
  }

  const term *both(const term *one, const term *other) { return terms_.apply(op::bit_and, one, other); }
  const term *at_most(const term *one, const term *other) {
    return terms_.negation(terms_.apply(op::less, other, one));
  }
  const term *either(const term *one, const term *other) { return terms_.apply(op::bit_or, one, other); }

  term_pool &terms_;
  unsigned newest_invariant_;
  llvm::ArrayRef<const term *> conditions_;
};

std::vector<progression> progressions_in(const std::map<slot, loop_variable> &variables) {
  std::vector<progression> found;
  for (const auto &[where, each] : variables)
    if (each.next != nullptr && each.next->kind == op::add && each.next->operands[0] == each.symbol &&
        each.symbol->type.bits >= 32 && constant_of(each.first) >= 0 && constant_of(each.next->operands[1]) > 0 &&
        each.next->operands[1]->value < 1 << 20)
      found.push_back({where, each.symbol, each.first->value, each.next->operands[1]->value});
  return found;
}

} // namespace

const term **number_at(state &now, slot where) {
  const contents *bytes = now.find(where.first);
  if (bytes == nullptr || (where.second != extent_offset && !bytes->cells.contains(where.second)))
    return nullptr;
  contents &edited = now.edit(where.first);
  return where.second == extent_offset ? &edited.extent : &edited.cells[where.second].held.number;
}

/// Nothing runs after the loop until the caller lands the jumps that leave it.
std::vector<progression> interpreter::repeat(const clang::Stmt *node, action_body round) {
  if (!now_.live)
    return {};
  const unsigned label = ++labels_, newest_invariant = terms_.symbol_count();
  const std::map<unsigned, state> arrived_before = arrivals_;
  std::set<slot> &changing = loop_variables_[{here().chain, node}];
  std::map<slot, loop_variable> variables;
  const auto vary = [&](slot where, const term *first) {
    loop_variable &variable = variables[where];
    if (variable.symbol != first) {
      const target place{where.first.base, terms_.constant(where.second)};
      const clang::VarDecl *written = place.base->variable;
      const bool is_element = written != nullptr && written->getType()->isArrayType() && where.second >= 0;
      const std::string index =
          is_element ? "[" + std::to_string(where.second / ((first->type.bits + 7) / 8)) + "]" : "";
      variable = {
          terms_.symbol((where.second == extent_offset ? "the size of " : "") + name_of(place) + index, first->type),
          first};
      variable.symbol->loop = label;
      changing.insert(where);
    }
    return variable.symbol;
  };

  // What changed when this loop was last run, as part of an outer one, will change again.
  for (const slot &where : changing)
    if (const term **number = number_at(now_, where); number != nullptr && *number != nullptr)
      *number = vary(where, *number);

  std::vector<step> body;
  for (state start = now_; !exhausted(); now_ = start) {
    const unsigned exposures = exposures_;
    arrivals_ = arrived_before;
    body = record(round);
    if (!now_.live)
      break;
    const auto before = start.memory;
    merge_memory(
        start, now_, terms_, [&](slot where, const term *a, const term *) { return a ? vary(where, a) : nullptr; },
        [&](const term *number) { return number->newest_symbol <= newest_invariant; });
    if (start.memory != before || exposures_ != exposures)
      continue;

    llvm::SmallVector<loop_variable *> all;
    for (auto &[where, variable] : variables) {
      const term **next = number_at(now_, where);
      // A number that first exists after some round has no value in the first.
      if (next != nullptr && *next != nullptr && (*next)->type == variable.first->type &&
          !variable.first->type.is_float && variable.first->newest_symbol <= newest_invariant &&
          where.first.base->kind != storage::allocation && where.second != extent_offset)
        variable.next = *next;
      all.push_back(&variable);
    }
    induction(terms_, newest_invariant, llvm::ArrayRef(now_.path).drop_front(start.path.size())).describe(all);
    break;
  }
  now_.live = true;
  step &loop = emit(action::loop, node);
  loop.label = label;
  loop.body = std::move(body);
  now_.live = false;
  return progressions_in(variables);
}

void interpreter::any_number_of_times(const clang::Stmt *node, action_body round) {
  const destination after = new_destination();
  repeat(node, [&] {
    maybe(node, [&] { jump(after, node); });
    full_expression(round);
  });
  land(after, node);
}

} // namespace sheath::host
