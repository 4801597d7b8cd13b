// The marks: clauses become claims, and claims become goals and hypotheses.
#include "verify/contract/recorder.hpp"

#include "ir/builtins.hpp"
#include "verify/contract/atomics.hpp"
#include "verify/trace/layout.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify::contract {
namespace {

using written::mark;
using written::role;

constexpr interval lengths{0, power_of_two(48)};

void apply(substitution &change, claim &to) {
  to.formula = change(to.formula);
  for (share &each : to.shares)
    each.apply(change);
}

/// What a condition says that `symbol` equals, or null.
term value_in(term condition, term symbol) {
  for (const term each : conjuncts_of(condition)) {
    if (each->kind != op::equals)
      continue;
    const auto [factor, rest] = factor_out(each->operands[0] - each->value, symbol);
    if (factor->is_constant() && magnitude(factor->value) == 1 && !mentions(rest, symbol))
      return -rest * factor;
  }
  return {};
}

/// Whether nothing is written, and no other function is entered, once the function that starts here has returned.
bool is_last_call(const llvm::CallBase &entry) {
  const llvm::Function &kernel = *entry.getFunction();
  const auto ends =
      llvm::filter_to_vector(llvm::make_pointer_range(llvm::instructions(kernel)), [&](const llvm::Instruction *each) {
        return written::mark_of(*each) == mark::leave && each->getOperand(0) == entry.getOperand(0);
      });
  return ends.size() == 1 && llvm::none_of(llvm::instructions(kernel), [&](const llvm::Instruction &each) {
           return &each != ends[0] && each.mayWriteToMemory() && !each.isLifetimeStartOrEnd() &&
                  llvm::isPotentiallyReachable(ends[0], &each);
         });
}

} // namespace

term recorder::argument(const llvm::CallBase &call, unsigned index, bool is_signed) {
  const llvm::Value &value = *call.getArgOperand(index);
  return at_.number(scalar_of(value), bits_of(value.getType()), is_signed);
}

term_list recorder::run_mark(const llvm::CallBase &call, mark which) {
  const bool is_recorded = probes_ == 0 && !clause_;
  switch (which) {
  case mark::enter:
    enter(call);
    break;
  case mark::body:
    if (wanted_.take_clause && !frames_.back().is_inert && !result_.gap) {
      has_stopped_ = true;
      give_up(&call, "the rest");
    }
    break;
  case mark::output: {
    term_list &placeholders = frames_.back().outputs[written::index_of(call)];
    for (const leaf &each : leaves_of(call.getType(), launch_.layout))
      placeholders.push_back(logic_.variable("the result", word_range(std::min(bits_of(each.type), 64U))));
    return placeholders;
  }
  case mark::leave:
    return leave_function(call);
  case mark::around_barrier:
    if (is_recorded && written::index_of(call) != 0)
      open_scope(scope::kind::barrier, &call);
    else if (is_recorded)
      close_scope(open_.back(), &call);
    break;
  case mark::clause:
    return {terms_.constant(is_recorded && begin_clause(call) ? 1 : 0)};
  case mark::holds:
    clause_ ? end_clause(call) : give_up(&call, "a contract at the level of a hierarchical kernel's group");
    break;
  case mark::ghost:
    return {terms_.constant(1)};
  case mark::give:
    given_[written::index_of(call)] = {scalar_of(*call.getArgOperand(1)), at_.guard};
    break;
  case mark::given:
    return {given(call)};
  case mark::variable:
    at_.variables.push_back(logic_.variable(
        logic_.contracts.names[written::index_of(call)],
        interval::of_word(8 * std::min<wide>(argument(call, 1)->value, 8), argument(call, 2)->value != 0)));
    return {at_.variables.back()};
  case mark::for_all: {
    const term holds =
        logic_.for_all(llvm::ArrayRef(at_.variables).take_back(written::index_of(call)), !equal(argument(call, 1), 0));
    at_.variables.pop_back_n(written::index_of(call));
    return {as_number(holds)};
  }
  case mark::old:
    old_depth_ += written::index_of(call) != 0 ? 1 : -1;
    break;
  case mark::share:
    add_share(call);
    return {terms_.constant(1)};
  case mark::length:
    return {length(call)};
  case mark::geometry:
    return {geometry(call)};
  }
  return {terms_.constant(0)};
}

void recorder::enter(const llvm::CallBase &call) {
  frame made{.function = written::index_of(call),
             .is_inert = probes_ > 0 || clause_ || (is_pure_function() && !frames_.empty())};
  const written::function &source = logic_.contracts.functions[made.function];
  const bool is_first = llvm::all_of(made_.steps, [&](const step &each) {
    return each.is == step::kind::store && made_.stores[each.index].target->space == memory::own;
  });
  made.is_kernel = !made.is_inert && frames_.empty() && is_first &&
                   (made_.is_alone || source.where == kernel_.where || (source.takes_item && is_last_call(call)));
  logic_.takes_reals |= source.takes_reals;
  made.entry = wanted_.before.exists() ? wanted_.before : current_state();
  made.phase = phase_;
  made.first_store = made_.stores.size();
  if (!made.is_inert && !made.is_kernel)
    made.scope = open_scope(scope::kind::helper, &call);
  frames_.push_back(std::move(made));
}

/// A ghost argument counts for one call. One that is not given may be anything.
term recorder::given(const llvm::CallBase &call) {
  const int name = written::index_of(call);
  const std::string &spelling = logic_.contracts.names[name];
  if (const auto known = given_.extract(name); known && plainly_implies(at_.guard, known.mapped().second))
    return known.mapped().first;
  if (!frames_.back().is_kernel || made_.stores.size() > frames_.back().first_store || !at_.counters.empty() ||
      is_pure_function())
    return at_.arbitrary(word_range(64), spelling);
  term &parameter = logic_.ghost_parameters[name];
  if (!parameter.exists()) {
    const bool is_narrowed = call.hasOneUse() && llvm::isa<llvm::TruncInst>(call.user_back());
    parameter = terms_.symbol(
        {.name = spelling, .range = word_range(is_narrowed ? bits_of(call.user_back()->getType()) : 64), .typical = 3});
    logic_.unseen.insert(parameter);
  }
  return parameter + 0;
}

term_list recorder::leave_function(const llvm::CallBase &call) {
  frame left = std::move(frames_.back());
  frames_.pop_back();
  if (left.function != written::index_of(call))
    give_up(&call, "a function with a contract that does not return");
  std::map<int, term_list> results;
  const bool has_result = !call.getType()->isVoidTy();
  if (has_result)
    results[-1] = value_of(*call.getArgOperand(1));
  for (unsigned index = has_result ? 2 : 1; index + 1 < call.arg_size(); index += 2)
    results[static_cast<int>(argument(call, index)->value)] = value_of(*call.getArgOperand(index + 1));

  const term_list real_result = has_result ? results[-1] : term_list();
  for (const definition &each : llvm::make_second_range(logic_.definitions))
    if (left.is_kernel && each.source->function == kernel_.function)
      results[-1] = {terms_.apply(each.function, each.parameters)};

  const auto with_results = [&](claim each) {
    substitution actual;
    for (const auto &[name, placeholders] : left.outputs) {
      if (placeholders.size() != results[name].size())
        give_up(&call, "a result of this type");
      for (const auto [placeholder, value] : llvm::zip(placeholders, results[name]))
        actual.set(placeholder, at_.number(value, bit_length(placeholder->range.high) + 1, true));
    }
    apply(actual, each);
    return each;
  };
  for (const claim &each : left.postconditions) {
    claim made = with_results(each);
    if (left.is_kernel) {
      final_claims_.push_back(std::move(made));
      continue;
    }
    for (std::size_t &index : made.reads) { // they were noted at the helper's start
      access later = result_.accesses[index];
      later.at = &call;
      later.phase = phase_;
      made_.accesses_of_clauses.insert(index = result_.accesses.size());
      result_.accesses.push_back(std::move(later));
    }
    add_claim(std::move(made), &call, true, true);
  }
  if (!left.is_inert && !left.is_kernel) {
    close_scope(left.scope, &call);
    const auto describes = [&](const claim &each) {
      return clause_of(each).keyword == "ensures" && !each.formula->is_true();
    };
    if (wanted_.hides_helpers && llvm::any_of(left.postconditions, describes)) {
      hide_results(left, results, call);
      for (const claim &each : left.postconditions) {
        substitution after;
        after.set(logic_.now, current_state());
        made_.hypotheses.push_back({here(&call), each.clause, after(with_results(each).formula)});
      }
      add_step(step::kind::barrier, 0, nullptr); // so that the hypotheses precede what comes next
    }
  }
  for (const auto &[name, value] : results)
    if (name >= 0)
      given_[name] = {value[0], at_.guard};
  return is_pure_function() ? real_result : results[-1];
}

/// From here on, the caller knows of the helper's results and stores only what its postconditions say.
void recorder::hide_results(const frame &left, std::map<int, term_list> &results, const llvm::CallBase &call) {
  made_.is_exact = false;
  made_.scopes[left.scope].is_hidden = true;
  std::erase_if(made_.hypotheses, [&](const statement &each) {
    return each.is_hint && each.position > made_.scopes[left.scope].start.position;
  });
  for (store &each : llvm::drop_begin(made_.stores, left.first_store))
    each.hidden_from = std::min(each.hidden_from, made_.steps.size());
  const std::string name = "the result of " + logic_.contracts.functions[left.function].name;
  const auto leaves = leaves_of(call.getType(), launch_.layout);
  for (auto &[output, scalars] : results) {
    const auto placeholders = left.outputs.find(output);
    for (const auto [index, scalar] : llvm::enumerate(scalars)) {
      if (output < 0 && (leaves[index].type->isPointerTy() || bits_of(leaves[index].type) > 64))
        continue;
      const term placeholder = placeholders != left.outputs.end() && index < placeholders->second.size()
                                   ? placeholders->second[index]
                                   : term();
      scalar = logic_.fresh(
          {.name = name, .range = output < 0 ? word_range(bits_of(leaves[index].type)) : placeholder->range},
          own_values());
      // An index is of more use as the expression that the contract gives for it.
      for (const claim &each : left.postconditions)
        if (const term stated = placeholder.exists() ? value_in(each.formula, placeholder) : term();
            stated.exists() && !stated->is_opaque && left.outputs.size() == 1 && scalars.size() == 1)
          scalar = stated;
    }
  }
}

bool recorder::begin_clause(const llvm::CallBase &call) {
  const written::clause &source = logic_.contracts.clauses[written::index_of(call)];
  const frame &owner = frames_.back();
  const bool is_of_kernel = owner.is_kernel && !source.is_of_barrier && source.is != role::assertion &&
                            source.is != role::assumption && source.is != role::loop_invariant;
  const bool is_initial = is_of_kernel && (source.is == role::precondition || source.is == role::kernel_invariant);
  if (owner.is_inert || (wanted_.take_clause && !is_initial && !(is_of_kernel && wanted_.before.exists())) ||
      (source.is == role::measure && !is_pure_function()))
    return false;
  if (source.is == role::kernel_invariant && (!is_of_kernel || made_.is_alone))
    give_up(&call, "a kernel invariant on a helper");
  if (source.is == role::postcondition && !source.is_of_barrier &&
      logic_.contracts.functions[owner.function].takes_reducer)
    give_up(&call, "what a launch with reductions leaves");
  first_access_ = result_.accesses.size();
  clause_ = claim{here(&call), static_cast<unsigned>(written::index_of(call)), is_of_kernel};
  return true;
}

void recorder::end_clause(const llvm::CallBase &call) {
  claim made = *std::exchange(clause_, std::nullopt);
  const written::clause &source = clause_of(made);
  for (const std::size_t index : llvm::seq(first_access_, result_.accesses.size()))
    if (!earlier_reads_.contains(index))
      made_.accesses_of_clauses.insert(index);
  made.formula = source.is == role::measure ? argument(call, 0) : !equal(argument(call, 0), 0);
  if (wanted_.take_clause) {
    wanted_.take_clause(made);
  } else if (source.is == role::measure) {
    made_.claims.push_back(std::move(made));
  } else if (source.is == role::loop_invariant) {
    add_invariant(std::move(made), call);
  } else if (source.is == role::postcondition && !source.is_of_barrier) {
    frames_.back().postconditions.push_back(std::move(made));
  } else {
    if (source.is == role::kernel_invariant && !made.formula->is_true())
      kernel_invariants_.push_back(made);
    const bool is_assumed = made.is_of_kernel || source.is == role::assumption;
    add_claim(std::move(made), &call, !is_assumed, !is_assumed);
    made_.hypotheses.back().is_assumed = is_assumed;
  }
}

/// Makes a claim a hypothesis of what follows.
void recorder::add_claim(claim made, const llvm::Instruction *at, bool is_goal, bool is_hint) {
  static_cast<place &>(made) = here(at);
  made.state = made.is_of_kernel && !is_goal ? frames_.front().entry : current_state();
  substitution then;
  then.set(logic_.now, made.state);
  statement said{made, made.clause, is_pure_function() ? made.formula : then(made.formula)};
  if (is_goal)
    made_.goals.push_back(said);
  said.is_hint = is_hint;
  made_.hypotheses.push_back(std::move(said));
  add_step(step::kind::claim, made_.claims.size(), at);
  made_.claims.push_back(std::move(made));
}

/// At the head of a loop that is not unrolled, the claim is the hypothesis of an induction. Anywhere else it is a goal.
void recorder::add_invariant(claim made, const llvm::Instruction &at) {
  scope *loop =
      !open_.empty() && made_.scopes[open_.back()].is == scope::kind::loop ? &made_.scopes[open_.back()] : nullptr;
  const auto is_invariant = [&](const step &each) {
    return each.is == step::kind::claim && clause_of(made_.claims[each.index]).is == role::loop_invariant &&
           each.guard == at_.guard;
  };
  const bool is_at_head = loop != nullptr && at_.guard == loop->start.guard &&
                          llvm::all_of(llvm::drop_begin(made_.steps, loop->start.position + 1), is_invariant);
  if (is_at_head) {
    ++loop->invariants;
    loop->has_invariant_on_memory |= mentions(made.formula, logic_.now);
  }
  add_claim(std::move(made), &at, !is_at_head, !is_at_head);
}

void recorder::add_invariant_goals(const scope &loop, std::size_t first_fact) {
  for (const step &each : llvm::ArrayRef(made_.steps).slice(loop.start.position + 1, loop.invariants)) {
    const claim &invariant = made_.claims[each.index];
    // What the explorer knows of every iteration holds of the first and of the next.
    term_list known;
    for (const fact &other : llvm::ArrayRef(at_.facts).slice(first_fact, invariant.facts - first_fact))
      if (!other.is_minor)
        known.push_back(implies(other.condition, other.claim));
    const term formula = implies(conjoin(terms_, known), invariant.formula);
    place before = loop.start;
    before.facts = first_fact;
    made_.goals.push_back({before, invariant.clause, loop.on_entry(logic_)(formula), duty::on_entry});
    made_.goals.push_back({loop.last, invariant.clause, loop.on_repeating(logic_)(formula), duty::preserved});
  }
}

term recorder::check_kernel_invariants(const llvm::Instruction &at, term address, unsigned bits,
                                       llvm::function_ref<term(term)> stored) {
  const region *target = launch_.region_in(address);
  const auto speaks_of_it = [&](const claim &each) {
    return target == nullptr || mentions(each.formula, target->base) ||
           llvm::any_of(logic_.definitions,
                        [&](const auto &known) { return llvm::is_contained(known.second.variables, target); });
  };
  if (llvm::none_of(kernel_invariants_, speaks_of_it))
    return {};
  const term found = logic_.fresh({.name = "memory"}, own_values(), {.is = sense::state});
  term value = stored(logic_.load(found, address, bits, false, false));
  if (!value.exists())
    value = at_.arbitrary(word_range(bits));
  substitution before, after;
  before.set(logic_.now, found);
  after.set(logic_.now,
            logic_.fresh({.name = "memory"}, {found, address, value}, {.is = sense::updated, .bits = bits}));
  for (const claim &each : kernel_invariants_)
    made_.hypotheses.push_back({here(&at), each.clause, before(each.formula)});
  add_step(step::kind::barrier, 0, nullptr);
  for (const claim &each : kernel_invariants_)
    made_.goals.push_back({here(&at), each.clause, after(each.formula), duty::by_store});
  return found;
}

/// A kernel's postconditions speak of memory when all its work-items have ended.
void recorder::finish() {
  at_.facts = made_.run.facts;
  result_.accesses = made_.run.accesses;
  for (frame &unfinished : frames_)
    if (!unfinished.postconditions.empty())
      made_.run.gap = unmodelled{unfinished.postconditions[0].at, "a function with a contract that does not return"};
  for (const claim &each : kernel_invariants_) {
    if (logic_.depends_on_item(each.formula))
      made_.run.gap = unmodelled{each.at, "a kernel invariant that differs between work-items"};
    substitution finally;
    finally.set(logic_.now, current_state());
    at_.guard = each.guard;
    made_.hypotheses.push_back({here(each.at), each.clause, finally(each.formula)});
  }
  llvm::append_range(made_.hypotheses, effects_of_atomics(logic_, made_));
  add_step(step::kind::barrier, 0, nullptr);
  for (claim &each : final_claims_) {
    at_.guard = each.guard;
    const llvm::Instruction *at = each.at;
    add_claim(std::move(each), at, true, true);
  }
}

term recorder::geometry(const llvm::CallBase &call) {
  const term axis = argument(call, 1);
  if (!axis->is_constant() || !interval{0, 2}.contains(axis->value))
    give_up(&call, "an axis other than 0, 1 or 2");
  const identity &self = launch_.first;
  const int which = written::index_of(call);
  if (which <= static_cast<int>(ir::builtin::group_count))
    return std::array{self.local, launch_.items, self.group,
                      launch_.groups}[which][interval{0, 2}.nearest(axis->value)] +
           0;
  return launch_.linear_id(self) +
         logic_.group_number() * launch_.items[0] * launch_.items[1] * launch_.items[2] * (which == 4 ? 0 : 1);
}

/// A kernel's precondition gives a name to a length that the launch does not show, and bounds are then checked against it.
term recorder::length(const llvm::CallBase &call) {
  const term address = scalar_of(*call.getArgOperand(0)), size = argument(call, 1);
  const region *target = launch_.region_in(address);
  if (target == nullptr)
    return terms_.apply(logic_.function({.name = "\\pointer_length({})", .range = lengths}), {address, size});
  if (!target->bytes.exists()) {
    term bytes = terms_.apply(
        logic_.function({.name = "the length of " + target->name, .range = lengths}, {target->base->id}), {});
    if ((!wanted_.take_clause && !made_.is_alone) || wanted_.before.exists())
      return quotient(bytes - (address - target->base), size);
    bytes = terms_.symbol({.name = "the length of " + target->name, .range = lengths, .typical = 1024});
    logic_.unseen.insert(bytes);
    llvm::find_if(launch_.regions, [&](const region &each) { return &each == target; })->bytes = bytes * size;
    if (const auto *variable = llvm::dyn_cast_if_present<llvm::GlobalVariable>(target->origin);
        variable && ir::is_dynamic_shared(*variable))
      launch_.shared_bytes = target->bytes;
  }
  return quotient(refreshed(target->bytes) - (address - target->base), size);
}

void recorder::add_share(const llvm::CallBase &call) {
  if (!clause_ || is_pure_function())
    return;
  for (const pointee &each : pointees_of(scalar_of(*call.getArgOperand(0)))) {
    if (each.target == launch_.anywhere)
      give_up(&call, "a permission through a pointer of unknown origin");
    clause_->shares.push_back({relative_to(at_.guard, clause_->guard) && each.condition, at_.variables, each.target,
                               each.offset, argument(call, 1), argument(call, 2), argument(call, 3)});
  }
}

} // namespace sheath::verify::contract
