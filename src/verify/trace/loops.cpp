// Loops. Each is first probed: one iteration is run on symbols, to see how it changes the values that it carries.
// Then it is unrolled, if it is short and irregular, or else run once more, for an arbitrary iteration.
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

constexpr unsigned most_iterations = 34;
constexpr unsigned most_copies = 1200;
constexpr unsigned deepest_nest = 10;

/// Whether a value reaches a branch out of the loop through a few steps of arithmetic.
bool decides_exit(const llvm::Value &value, const llvm::Loop &loop, unsigned depth = 0) {
  return depth < 6 &&
         llvm::any_of(
             value.users(),
             [&](const llvm::User *user) {
               const auto &instruction = *llvm::cast<llvm::Instruction>(user);
               if (!loop.contains(&instruction))
                 return false;
               // One operand of `&&` or `||` branches to a block that then leaves.
               if (instruction.isTerminator())
                 return loop.isLoopExiting(instruction.getParent()) ||
                        llvm::any_of(llvm::successors(&instruction), [&](const llvm::BasicBlock *next) {
                          return next != loop.getHeader() && loop.isLoopExiting(next) && !next->phis().empty() &&
                                 next->phis().begin()->getType()->isIntegerTy(1);
                        });
               const bool is_flag = llvm::isa<llvm::PHINode>(instruction) && instruction.getType()->isIntegerTy(1);
               return (is_flag ||
                       llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::GetElementPtrInst>(
                           instruction)) &&
                      decides_exit(instruction, loop, depth + 1);
             });
}

bool counts_down(const llvm::PHINode &phi) {
  return llvm::any_of(phi.incoming_values(), [&](const llvm::Value *incoming) {
    const auto *step = llvm::dyn_cast<llvm::BinaryOperator>(incoming);
    if (step == nullptr || step->getOperand(0) != &phi)
      return false;
    const auto *amount = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    return step->getOpcode() == llvm::Instruction::Sub ||
           (step->getOpcode() == llvm::Instruction::Add && amount != nullptr && amount->isNegative());
  });
}

} // namespace

std::vector<carried_value> explorer::carried_values(const llvm::Loop &loop, const edge &entry) {
  std::vector<carried_value> carried(clock_count, {.is = carried_value::role::clock, .name = "phase"});
  for (const llvm::PHINode &phi : loop.getHeader()->phis()) {
    if (!shape_.matters(phi))
      continue;
    for (const leaf &each : leaves_of(phi.getType(), launch_.layout)) {
      const bool is_pointer = each.type->isPointerTy();
      carried_value made{.is = is_pointer ? carried_value::role::pointer : carried_value::role::integer,
                         .name = phi.hasName() ? phi.getName().split('.').first.str() : "a value of the loop",
                         .bits = std::min(bits_of(each.type), 64U),
                         .feeds_address = shape_.feeds_address(phi)};
      made.is_signed = is_pointer || (made.bits > 1 && !looks_unsigned(phi));
      made.is_tested = each.type->isIntOrPtrTy() && decides_exit(phi, loop);
      made.guessed_not_negative = made.is_tested && made.is_signed && !is_pointer && !counts_down(phi);
      carried.push_back(std::move(made));
    }
  }
  for (const auto [each, initial] : llvm::zip(carried, entry.carried))
    each.initial = initial;
  return carried;
}

explorer::iteration explorer::run_iteration(const llvm::Loop &loop, term guard, llvm::ArrayRef<term> carried) {
  auto outer = std::exchange(pending_, {});
  unchanged_.clear();
  run_block({loop.getHeader(), guard, term_list(carried)});
  run_members(&loop);
  unchanged_.clear();
  iteration found;
  for (const auto &[block, ways] : std::exchange(pending_, std::move(outer))) {
    if (block == loop.getHeader())
      found.back = merged(ways);
    else
      llvm::append_range(found.exits, ways);
  }
  return found;
}

/// Leaves the facts of the last probe on the path. Returns false if the loop never comes round.
bool explorer::probe(const llvm::Loop &loop, recurrences &system) {
  const std::size_t facts = at_.facts.size();
  while (true) {
    const term_list symbols = system.begin_probe();
    for (const carried_value &each : system.values)
      if (each.is == carried_value::role::pointer)
        carried_pointers_.insert(each.symbol);
    ++probes_;
    at_.counters.push_back(system.counter);
    const iteration once = run_iteration(loop, system.entry, symbols);
    at_.counters.pop_back();
    --probes_;
    if (!once.back || result_.gap)
      return false;
    if (system.end_probe(once.back->guard, once.back->carried))
      return true;
    at_.keep_facts(facts);
  }
}

std::optional<unsigned> explorer::unrolled_count(const llvm::Loop &, recurrences &system) {
  const unsigned limit = how_.may_unroll ? std::min(most_iterations, most_copies / copies_) : 0;
  return system.unrolled_count(limit, at_.newest_nonlinear >= system.counter->id);
}

void explorer::run_loop(const llvm::Loop &loop, const edge &entry) {
  if (loop.getLoopDepth() > deepest_nest)
    return give_up(loop.getHeader()->getTerminator(), "a nest of more than " + std::to_string(deepest_nest) + " loops");
  at_.guard = entry.guard;
  const std::size_t facts = at_.facts.size();
  recurrences system(at_, carried_values(loop, entry));
  const unsigned outer_nonlinear = std::exchange(at_.newest_nonlinear, 0);
  std::optional<unsigned> count = 1;
  if (probe(loop, system)) {
    system.solve([&](term atom) { return carried_pointers_.contains(atom) || launch_.region_at(atom) != nullptr; });
    count = unrolled_count(loop, system);
    result_.has_unrolled |= count.has_value();
    if (!count)
      system.find_invariants(probes_ == 0 && !how_.for_guards,
                             !loop.isLoopExiting(loop.getHeader()) || loop.isRotatedForm());
    if (!count && how_.with_obligations)
      system.bound_sums();
  }
  if (count && how_.with_obligations && probes_ == 0)
    result_.loop_runs.push_back({now(*loop.getHeader()->getTerminator()), &loop, *count - 1});
  at_.keep_facts(facts);
  at_.newest_nonlinear = outer_nonlinear;
  if (count)
    unroll(loop, entry, *count);
  else
    summarise(loop, system);
  // What the loop's own symbols do says nothing of the loops around it.
  if (at_.newest_nonlinear >= system.counter->id)
    at_.newest_nonlinear = outer_nonlinear;
}

void explorer::unroll(const llvm::Loop &loop, edge entry, unsigned count) {
  const std::vector<const llvm::Instruction *> results = shape_.results_of(loop);
  term_list exit_guards;
  std::vector<term_list> exit_values;
  const unsigned outer_copies = std::exchange(copies_, copies_ * count);
  for (unsigned index = 0; index < count && !result_.gap; ++index) {
    iteration once = run_iteration(loop, entry.guard, entry.carried);
    if (!once.exits.empty()) {
      exit_guards.push_back(
          disjoin(terms_, llvm::to_vector(llvm::map_range(once.exits, [](const edge &e) { return e.guard; }))));
      exit_values.emplace_back();
      for (const llvm::Instruction *result : results)
        exit_values.back().append(value_of(*result));
    }
    for (edge &exit : once.exits)
      pending_[exit.to].push_back(std::move(exit));
    if (!once.back)
      break;
    entry = std::move(*once.back);
  }
  copies_ = outer_copies;
  if (exit_guards.empty() || result_.gap)
    return;
  const term_list scalars = merged_values(exit_guards, exit_values);
  const term *next = scalars.begin();
  for (const llvm::Instruction *result : results) {
    const std::size_t size = leaves_of(result->getType(), launch_.layout).size();
    values_[result] = term_list(next, next + size);
    next += size;
  }
}

/// Work-items meet at a barrier inside a loop only if they go through the same iterations.
void explorer::add_loop_meetings(const moment &start, std::size_t first_meeting, term again) {
  std::vector<meeting> inner;
  for (const meeting &each : llvm::drop_begin(result_.meetings, first_meeting))
    if (llvm::none_of(inner, [&](const meeting &other) {
          return other.mask == each.mask && other.spans_grid == each.spans_grid;
        }))
      inner.push_back(each);
  for (meeting &each : inner) {
    result_.meetings.push_back({{each.at, start.guard, start.facts, start.counters}, each.mask, each.spans_grid});
    if (again.exists())
      result_.meetings.push_back({{each.at, again, at_.facts.size(), at_.counters}, each.mask, each.spans_grid});
  }
}

void explorer::summarise(const llvm::Loop &loop, const recurrences &system) {
  at_.guard = system.entry;
  const moment start = now(*loop.getHeader()->getTerminator());
  const std::size_t first_meeting = result_.meetings.size(), first_access = result_.accesses.size();
  at_.establish(refreshed(conjoin(terms_, system.invariants)), system.counter);
  at_.facts.push_back({system.entry, system.is_reached, system.counter, true});
  result_.counters.push_back(system.counter);

  at_.counters.push_back(system.counter);
  const term_list values =
      llvm::to_vector<4>(llvm::map_range(system.values, [](const carried_value &v) { return v.value; }));
  iteration any = run_iteration(loop, system.entry, values);
  add_loop_meetings(start, first_meeting, any.back ? any.back->guard : term());
  if (how_.with_obligations && probes_ == 0)
    result_.loop_runs.push_back(
        {{start.at, any.back ? any.back->guard : terms_.truth(false), at_.facts.size(), at_.counters},
         &loop,
         std::nullopt,
         llvm::any_of(system.values, [](const carried_value &each) { return each.is_tested && each.bits > 1; })});
  at_.counters.pop_back();

  at_.guard = system.entry;
  substitution last;
  const term count =
      system.last_iteration(llvm::to_vector(llvm::map_range(any.exits, [](const edge &e) { return e.guard; })));
  last.set(system.counter, count);
  note_summary(system, any, count);
  for (const clock kind : {local_clock, global_clock})
    if (const carried_value &phase = system.values[kind]; !phase.is_exact && probes_ == 0)
      result_.uneven_loops.push_back({&loop,
                                      kind,
                                      at_.counters,
                                      {system.counter, phase.value},
                                      {count, last(phase.value)},
                                      (phase.next - phase.symbol)->range.low > 0,
                                      first_access,
                                      result_.accesses.size()});
  leave_loop(loop, system, start.facts, std::move(any.exits), last);
}

/// Turns what is known of an arbitrary iteration into what is known after the last.
void explorer::leave_loop(const llvm::Loop &loop, const recurrences &system, std::size_t first_fact,
                          std::vector<edge> exits, substitution &last) {
  const term count = last(system.counter);
  const bool is_closed_form = count->kind != op::apply || count->id < system.counter->id;
  for (std::size_t index = first_fact, end = at_.facts.size(); index < end; ++index) {
    const fact known = at_.facts[index];
    if (known.owner == system.counter && is_closed_form) {
      // What the invariants say of values without a closed form is still news.
      for (const carried_value &each : system.values)
        if (!each.is_exact)
          at_.facts.push_back({last(known.condition), last(known.claim), last(each.unknown)});
    } else if (const term condition = last(known.condition); !condition->is_false()) {
      at_.facts.push_back({condition, last(known.claim), known.owner.exists() ? last(known.owner) : term()});
    }
  }
  term_list guards;
  for (edge &exit : exits) {
    guards.push_back(last(exit.guard));
    exit.guard = exits.size() == 1 ? system.entry : guards.back();
    for (term &value : exit.carried)
      value = last(value);
    pending_[exit.to].push_back(exit);
  }
  if (!is_closed_form)
    at_.establish(relative_to(disjoin(terms_, guards), system.entry), count);
  for (const llvm::Instruction *result : shape_.results_of(loop))
    if (const auto known = values_.find(result); known != values_.end())
      for (term &scalar : known->second)
        scalar = last(scalar);
}

} // namespace sheath::verify
