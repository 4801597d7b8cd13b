// Blocks and branches.
#include "ir/undefined.hpp"
#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/tickets.hpp"
#include "verify/trace/words.hpp"

#include "verify/effort.hpp"
#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_steps = 3'000'000;
constexpr unsigned most_terms = 1'500'000;
constexpr unsigned effort_of_a_step = 4;

/// Whether a block ends in `unreachable` with no trap before it. A compiler may drop the test that leads there.
bool is_undefined(const llvm::BasicBlock &block) {
  return llvm::isa<llvm::UnreachableInst>(block.getTerminator()) &&
         llvm::none_of(block, [](const llvm::Instruction &instruction) {
           const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
           return call != nullptr && call->doesNotReturn();
         });
}

/// Whether arithmetic may break its promise not to overflow, even in a launch of modest size.
bool may_overflow(const llvm::Instruction &instruction, llvm::ArrayRef<term> results, path &at) {
  if (!llvm::isa<llvm::OverflowingBinaryOperator>(instruction) || !instruction.hasPoisonGeneratingFlags())
    return false;
  const interval word = interval::of_word(std::min(bits_of(instruction.getType()), 64U), instruction.hasNoSignedWrap());
  const auto is_large = [](wide coefficient) { return magnitude(coefficient) >= power_of_two(16); };
  return llvm::any_of(results, [&](term value) {
    return (value->is_opaque || llvm::any_of(value->coefficients, is_large)) &&
           (value->kind == op::apply || !at.known().proves(within(value, word)));
  });
}

/// Takes out of each disjunction what the conjuncts before it rule out. `a && b && c` comes with such disjunctions,
/// which only the solver would see through.
term resolved(term condition) {
  term known = condition->store->truth(true);
  for (const term conjunct : conjuncts_of(condition)) {
    const bool is_disjunction = conjunct->kind == op::negation && conjunct->operands[0]->kind == op::all;
    term_list open = is_disjunction ? conjunct->operands[0]->operands : term_list{!conjunct};
    llvm::erase_if(open, [&](term part) { return plainly_implies(known, part); });
    known = known && !conjoin(*condition->store, open);
  }
  return known;
}

} // namespace

bool note_writes(const trace &run, const world &launch, const llvm::DenseSet<const region *> &taken_as_constant,
                 llvm::DenseSet<const region *> &written) {
  for (const access &each : run.accesses)
    if (each.writes())
      written.insert(each.target);
  if (written.contains(launch.anywhere))
    for (const region &each : launch.regions)
      if (each.space != memory::constant)
        written.insert(&each);
  return llvm::any_of(taken_as_constant, [&](const region *each) { return written.contains(each); });
}

trace explore(const ir::kernel &kernel, world &launch, llvm::ArrayRef<term> arguments, const trace_options &how) {
  llvm::DenseSet<const region *> written;
  while (true) {
    explorer machine(kernel, launch, arguments, how, written);
    trace run = machine.run();
    if (run.gap || !note_writes(run, launch, machine.taken_as_constant(), written))
      return run;
  }
}

explorer::explorer(const ir::kernel &kernel, world &launch, llvm::ArrayRef<term> arguments, const trace_options &how,
                   const llvm::DenseSet<const region *> &written)
    : kernel_(kernel), launch_(launch), terms_(launch.terms), how_(how), written_(written),
      shape_(*kernel.function, how), at_(launch), floats_(at_) {
  for (const llvm::Argument &formal : kernel.function->args()) {
    const term value = refreshed(arguments[formal.getArgNo()]);
    const region *bytes = launch.region_at(value);
    const bool is_unpacked = bytes != nullptr && bytes->holds_argument && !formal.hasByValAttr();
    term_list scalars = is_unpacked ? load(value, formal.getType(), false) : term_list{value};
    values_[&formal] = std::move(scalars);
  }
}

trace explorer::run() {
  result_.loops = shape_.loops;
  result_.has_stored_values = how_.with_stored_values;
  if (!shape_.is_reducible)
    give_up(nullptr, "a loop that is entered in more than one place");
  if (!how_.only_annotations || shape_.has_annotations) {
    const llvm::BasicBlock *entry = &kernel_.function->getEntryBlock();
    pending_[entry].push_back({entry, terms_.truth(true), term_list(clock_count, terms_.constant(0))});
    run_members(nullptr);
  }
  if (terms_.is_spoiled())
    give_up(nullptr, "arithmetic on numbers this large");
  result_.facts = std::move(at_.facts);
  settle_tickets(launch_, result_);
  return std::move(result_);
}

void explorer::give_up(const llvm::Instruction *at, std::string what) {
  if (!result_.gap)
    result_.gap = unmodelled{at, std::move(what)};
}

moment explorer::now(const llvm::Instruction &instruction) const {
  return {&instruction, at_.guard, at_.facts.size(), at_.counters};
}

term_list explorer::merged_values(llvm::ArrayRef<term> guards, llvm::ArrayRef<term_list> values) {
  term_list result = values.back();
  for (std::size_t way = guards.size() - 1; way-- > 0;) {
    if (values[way] == result)
      continue;
    term condition = relative_to(guards[way], disjoin(terms_, guards.drop_front(way)));
    if (how_.for_guards)
      condition = condition->kind == op::negation ? !resolved(!condition) : resolved(condition);
    for (auto [merged, own] : llvm::zip(result, values[way]))
      merged = choice(condition, own, merged);
  }
  return result;
}

explorer::edge explorer::merged(llvm::ArrayRef<edge> ways) {
  if (ways.size() == 1)
    return ways.front();
  term_list guards;
  std::vector<term_list> values;
  for (const edge &way : ways) {
    guards.push_back(way.guard);
    values.push_back(way.carried);
  }
  return {ways.front().to, disjoin(terms_, guards), merged_values(guards, values)};
}

void explorer::run_members(const llvm::Loop *loop) {
  for (const llvm::BasicBlock *block : shape_.members(loop).drop_front(loop != nullptr ? 1 : 0)) {
    const auto *ways = pending_.find(block);
    if (ways == pending_.end() || ways->second.empty() || result_.gap)
      continue;
    edge entry = merged(std::exchange(pending_[block], {}));
    if (const llvm::BasicBlock *earlier = shape_.equivalent_of(*block))
      entry.guard = guards_.at(earlier);
    if (shape_.loops->isLoopHeader(block))
      run_loop(*shape_.loops->getLoopFor(block), entry);
    else
      run_block(entry);
  }
}

void explorer::run_block(const edge &entry) {
  at_.guard = guards_[entry.to] = entry.guard;
  llvm::copy(llvm::ArrayRef(entry.carried).take_front(clock_count), phase_.begin());
  llvm::ArrayRef<term> incoming = llvm::ArrayRef(entry.carried).drop_front(clock_count);
  for (const llvm::Instruction &instruction : *entry.to) {
    if (++steps_ > most_steps || terms_.size() > most_terms || terms_.work() - first_work_ > how_.most_work)
      give_up(nullptr, "a kernel this large");
    else if (spend_effort(effort_of_a_step); is_out_of_effort())
      give_up(nullptr, "what lies past its share of the effort for this program");
    if (result_.gap)
      return;
    if (intercept(instruction) ||
        (how_.with_obligations && ir::may_be_undefined(instruction) && record_obligations(instruction)))
      continue;
    if (instruction.isTerminator()) {
      leave(instruction);
    } else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      run_call(*call);
    } else if (instruction.mayReadOrWriteMemory()) {
      access_memory(instruction);
    } else if (shape_.matters(instruction) && llvm::isa<llvm::PHINode>(instruction)) {
      const std::size_t count = leaves_of(instruction.getType(), launch_.layout).size();
      values_[&instruction] = term_list(incoming.take_front(count));
      incoming = incoming.drop_front(count);
    } else if (shape_.matters(instruction)) {
      const unsigned nonlinear = at_.newest_nonlinear;
      term_list value = compute(instruction);
      if (!shape_.feeds_address(instruction))
        at_.newest_nonlinear = nonlinear;
      if (how_.for_guards && probes_ == 0 && may_overflow(instruction, value, at_))
        result_.may_overflow.push_back(&instruction);
      values_[&instruction] = std::move(value);
    }
  }
}

void explorer::follow(const llvm::BasicBlock &from, const llvm::BasicBlock &to, term condition) {
  edge way{&to, at_.guard && condition, term_list(phase_.begin(), phase_.end())};
  if (way.guard->is_false())
    return;
  for (const llvm::PHINode &phi : to.phis())
    if (shape_.matters(phi))
      way.carried.append(value_of(*phi.getIncomingValueForBlock(&from)));
  pending_[&to].push_back(std::move(way));
}

void explorer::leave(const llvm::Instruction &terminator) {
  llvm::SmallMapVector<const llvm::BasicBlock *, term_list, 4> conditions;
  if (const auto *branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    const term taken =
        branch->isConditional() ? is_set(at_, scalar_of(*branch->getCondition()), 1) : terms_.truth(true);
    conditions[branch->getSuccessor(0)].push_back(taken);
    if (branch->isConditional())
      conditions[branch->getSuccessor(1)].push_back(!taken);
  } else if (const auto *table = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
             table != nullptr && bits_of(table->getCondition()->getType()) <= 64) {
    term_list misses;
    for (const auto &entry : table->cases()) {
      misses.push_back(comparison(at_, llvm::CmpInst::ICMP_NE, scalar_of(*table->getCondition()),
                                  scalar_of(*entry.getCaseValue()), entry.getCaseValue()->getBitWidth()));
      conditions[entry.getCaseSuccessor()].push_back(!misses.back());
    }
    conditions[table->getDefaultDest()].push_back(conjoin(terms_, misses));
  } else if (!llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(terminator)) {
    give_up(&terminator, std::string("the instruction '") + terminator.getOpcodeName() + "'");
  }

  for (const auto &[to, cases] : conditions) {
    if (probes_ > 0 || how_.only_annotations || how_.for_guards || !is_undefined(*to))
      continue;
    const term reached = at_.guard && disjoin(terms_, cases);
    if (!launch_.oracle.refutes(reached && context_of(launch_, at_.facts, {reached})))
      give_up(&terminator, "a way to __builtin_unreachable, or out of a function without its value,");
  }

  // A trap ends the whole launch, so the other ways are all that remain: it makes no barrier divergent.
  conditions.remove_if([&](const auto &way) {
    if (is_trap(*way.first))
      at_.establish(!disjoin(terms_, way.second));
    return is_trap(*way.first);
  });
  for (const auto &[to, cases] : conditions) {
    const term condition = disjoin(terms_, cases);
    follow(*terminator.getParent(), *to,
           conditions.size() == 1 && !condition->is_false() ? terms_.truth(true) : condition);
  }
}

} // namespace sheath::verify
