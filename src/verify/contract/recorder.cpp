#include "verify/contract/recorder.hpp"

#include "ir/builtins.hpp"
#include "verify/trace/layout.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify::contract {
namespace {

constexpr unsigned most_iterations = 260;
constexpr unsigned most_copies = 2400;
constexpr std::uint64_t longest_copy = 1024;

bool is_plain_word(const llvm::Type *type) { return llvm::is_contained({8U, 16U, 32U, 64U}, bits_of(type)); }

} // namespace

history record(logic &with, const ir::kernel &marked, llvm::ArrayRef<term> arguments, const recording &how) {
  for (auto written = how.before.exists() ? changeable_regions(with.launch) : llvm::DenseSet<const region *>();;) {
    recorder machine(with, marked, arguments, how, written);
    history made = machine.record();
    const std::size_t known = written.size();
    note_writes(made.run, with.launch, machine.taken_as_constant(), written);
    if (made.run.gap || how.take_clause || written.size() == known) {
      made.written = std::move(written);
      return made;
    }
  }
}

recorder::recorder(logic &with, const ir::kernel &marked, llvm::ArrayRef<term> arguments, const recording &wanted,
                   const llvm::DenseSet<const region *> &written)
    : explorer(marked, with.launch, arguments, {.with_stored_values = true, .trusts_shared_reads = false}, written),
      logic_(with), wanted_(wanted), of_contracts_(written::blocks_of_contracts(*marked.function)) {
  made_.is_alone = wanted.of != recording::subject::kernel;
}

history recorder::record() {
  made_.run = run();
  if (has_stopped_)
    made_.run.gap.reset();
  else if (!made_.run.gap)
    finish();
  return std::move(made_);
}

place recorder::here(const llvm::Instruction *at) const {
  return {{at, at_.guard, at_.facts.size(), at_.counters}, made_.steps.size(), loops_};
}

void recorder::add_step(step::kind is, std::size_t index, const llvm::Instruction *at) {
  made_.steps.push_back({here(at), is, index, result_.accesses.size()});
}

std::size_t recorder::open_scope(scope::kind is, const llvm::Instruction *at) {
  open_.push_back(made_.scopes.size());
  made_.scopes.push_back({.is = is, .start = here(at)});
  add_step(step::kind::open, open_.back(), at);
  return open_.back();
}

void recorder::close_scope(std::size_t index, const llvm::Instruction *at) {
  if (open_.empty() || open_.back() != index)
    return give_up(at, "a function or a barrier with a contract that does not return");
  made_.scopes[index].end = made_.steps.size();
  add_step(step::kind::close, index, at);
  open_.pop_back();
}

term_list recorder::own_values() const {
  const item ids = logic_.own();
  term_list values(ids.begin(), ids.end());
  values.append(at_.counters);
  return values;
}

term recorder::current_state() {
  if (probes_ > 0)
    return logic_.fresh({.name = "memory"}, own_values(), {.is = sense::state});
  return logic_.state_at(made_.steps.size(), logic_.own(), at_.counters);
}

/// Null outside an `\old`.
const recorder::frame *recorder::frame_of_old() const {
  for (const frame &each : llvm::reverse(frames_))
    if (old_depth_ > 0 && (!each.is_inert || probes_ > 0))
      return &each;
  return nullptr;
}

term recorder::state_for_loads() {
  if (const frame *owner = frame_of_old())
    return owner->entry;
  return clause_ || is_pure_function() ? logic_.now : current_state();
}

/// Notes when the accesses from `first` on take place, for the check that no write meets them.
void recorder::add_reads(std::size_t first) {
  const frame *owner = frame_of_old();
  for (const std::size_t index : llvm::seq(first, result_.accesses.size())) {
    if (owner == nullptr && clause_) {
      clause_->reads.push_back(index);
    } else if (owner != nullptr && owner->is_kernel) {
      made_.accesses_of_clauses.insert(index);
    } else if (owner != nullptr) {
      result_.accesses[index].phase = owner->phase;
      earlier_reads_.insert(index);
    }
  }
}

std::optional<unsigned> recorder::unrolled_count(const llvm::Loop &loop, recurrences &system) {
  const std::optional<unsigned> count = system.unrolled_count(std::min(most_iterations, most_copies / copies_), true);
  const bool has_invariant = llvm::any_of(*loop.getHeader(), [&](const llvm::Instruction &each) {
    return written::mark_of(each) == written::mark::clause &&
           logic_.contracts.clauses[written::index_of(llvm::cast<llvm::CallBase>(each))].is ==
               written::role::loop_invariant;
  });
  // If ghost code did not end, nothing would be asked of what follows it.
  if (!count && (is_pure_function() || of_contracts_.contains(loop.getHeader())))
    give_up(loop.getHeader()->getTerminator(),
            "a loop in a contract that may run long, in place of a recursive function,");
  if (!has_invariant || wanted_.unrolls_despite_invariants || clause_ || is_pure_function())
    return count;
  made_.could_unroll_more |= count.has_value();
  return std::nullopt;
}

explorer::iteration recorder::run_iteration(const llvm::Loop &loop, term guard, llvm::ArrayRef<term> carried) {
  if (probes_ > 0 || clause_)
    return explorer::run_iteration(loop, guard, carried);
  const bool is_summarised = at_.counters.size() > loops_.size();
  const llvm::Instruction *head = loop.getHeader()->getTerminator();
  at_.guard = guard;
  const term counter = is_summarised ? at_.counters.pop_back_val() : term();
  const std::size_t index = open_scope(is_summarised ? scope::kind::loop : scope::kind::iteration, head);
  if (is_summarised) {
    at_.counters.push_back(made_.scopes[index].counter = counter);
    loops_.push_back(index);
  }
  iteration result = explorer::run_iteration(loop, guard, carried);
  at_.guard = result.back ? result.back->guard : terms_.truth(false);
  made_.scopes[index].last = here(head);
  close_scope(index, head);
  if (is_summarised)
    last_loop_ = loops_.pop_back_val();
  return result;
}

void recorder::note_summary(const recurrences &system, const iteration &any, term count) {
  if (probes_ > 0 || result_.gap)
    return;
  made_.is_exact = false;
  scope &loop = made_.scopes[last_loop_];
  loop.count = count;
  loop.again = relative_to(loop.last.guard, system.entry);
  loop.leaves =
      disjoin(terms_, llvm::to_vector(llvm::map_range(any.exits, [](const edge &each) { return each.guard; })));
  for (const auto [index, each] : llvm::enumerate(system.values)) {
    if (!each.unknown.exists() || !any.back)
      continue;
    const auto [scale, base] = factor_out(each.value, each.unknown);
    const auto as_unknown = [&](term word) {
      return each.value != each.unknown ? quotient(word - base, scale)
                                        : wrapped(word, interval::of_word(each.bits, each.is_signed));
    };
    if (each.is != carried_value::role::clock)
      loop.values.push_back({each.unknown, as_unknown(each.initial), as_unknown(any.back->carried[index])});
  }
  // The two facts that the explorer states first speak of an iteration that is reached.
  const std::size_t first_fact =
      llvm::find_if(at_.facts, [&](const fact &each) { return each.owner == loop.counter; }) - at_.facts.begin();
  substitution before;
  before.set(loop.counter, loop.counter - 1);
  const term gap = system.entry && loop.again && loop.counter >= 1 && !before(loop.again);
  loop.is_monotone =
      !logic_.is_data(loop.again) &&
      launch_.oracle.solve_linear(gap && context_of(launch_, llvm::ArrayRef(at_.facts).take_front(first_fact), {gap}))
              .is == answer::impossible;
  add_invariant_goals(loop, first_fact);
}

bool recorder::intercept(const llvm::Instruction &instruction) {
  if (const std::optional<written::mark> which = written::mark_of(instruction)) {
    term_list result = run_mark(llvm::cast<llvm::CallBase>(instruction), *which);
    values_[&instruction] = std::move(result);
    return true;
  }
  if (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction))
    return run_atomic(instruction);
  if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return run_load(*load);
  if (const auto *plain = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    note_store(*plain);
  else if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    note_bulk(*bulk);
  else if (const auto *exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction);
           exit && is_pure_function() && exit->getReturnValue())
    made_.result = scalar_of(*exit->getReturnValue());
  else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && run_other_call(*call))
    return true;
  return shape_.matters(instruction) && run_arithmetic(instruction);
}

/// To the kernel's own contract, a parameter has the value that the launch gave it.
bool recorder::is_first_value(const region &target) const {
  return clause_ && clause_->is_of_kernel && target.holds_argument && written_.contains(&target);
}

term recorder::loaded(const llvm::Value &address, std::uint64_t offset, llvm::Type *type, bool is_unsigned) {
  const term state = state_for_loads();
  if (is_pure_function() && type->isPointerTy())
    give_up(nullptr, "a pointer that is read from memory");
  if (is_pure_function())
    return logic_.load(state, scalar_of(address) + offset, bits_of(type), is_unsigned, false);
  term value;
  for (const pointee &each : pointees_of(scalar_of(address))) {
    if (type->isFloatingPointTy())
      logic_.float_contents[each.target] = type;
    const term own = each.target == launch_.anywhere
                         ? at_.arbitrary(word_range(bits_of(type)))
                         : logic_.load(is_first_value(*each.target) ? frames_.front().entry : state,
                                       each.target->base + each.offset + offset, bits_of(type), is_unsigned);
    value = value.exists() ? choice(each.condition, own, value) : own;
  }
  return value.exists() ? value : terms_.constant(0);
}

/// Two aligned words of one width are either the same or apart.
bool recorder::is_aligned(const llvm::Value &address, llvm::Align promised, unsigned bits) {
  const auto is_element = [&](const pointee &each) {
    return each.target->element_size == bits / 8 && modulo(each.offset, bits / 8)->range == interval{0, 0};
  };
  return promised.value() * 8 >= bits ||
         (!is_pure_function() && llvm::all_of(pointees_of(scalar_of(address)), is_element));
}

bool recorder::run_load(const llvm::LoadInst &load) {
  const llvm::Value &address = *load.getPointerOperand();
  const auto leaves = leaves_of(load.getType(), launch_.layout);
  const auto is_ours = [&](const pointee &each) {
    if (leaves[0].type->isFloatingPointTy())
      logic_.float_contents[each.target] = leaves[0].type;
    return written_.contains(each.target) || each.target->space == memory::local;
  };
  if (!shape_.matters(load) || leaves.empty() ||
      !llvm::all_of(leaves, [](const leaf &each) { return is_plain_word(each.type); }) ||
      (!is_pure_function() && llvm::none_of(pointees_of(scalar_of(address)), is_ours)))
    return false;
  if (!is_aligned(address, load.getAlign(), bits_of(leaves[0].type)))
    give_up(&load, "a misaligned load");
  const std::size_t first = result_.accesses.size();
  if (!is_pure_function())
    touch(load, address, terms_.constant(launch_.layout.getTypeStoreSize(load.getType()).getFixedValue()), use::read);
  add_reads(first);
  term_list scalars;
  for (const leaf &each : leaves)
    scalars.push_back(loaded(address, each.offset, each.type, each.type->isIntegerTy() && looks_unsigned(load)));
  values_[&load] = std::move(scalars);
  return true;
}

void recorder::add_stores(const llvm::Instruction &instruction, const llvm::Value &address, std::uint64_t offset,
                          store made) {
  if (is_pure_function() || clause_)
    return give_up(&instruction, "a store in a contract or a pure function");
  const term guard = at_.guard;
  for (const pointee &each : pointees_of(scalar_of(address))) {
    if (each.target == launch_.anywhere)
      give_up(&instruction, "a store through a pointer of unknown origin");
    at_.guard = guard && each.condition;
    if (!made.is_atomic && each.target->space == memory::global)
      check_kernel_invariants(instruction, each.target->base + each.offset + offset, made.bytes * 8,
                              [&](term) { return made.value; });
    static_cast<place &>(made) = here(&instruction);
    made.target = each.target;
    made.offset = each.offset + offset;
    add_step(step::kind::store, made_.stores.size(), &instruction);
    made_.stores.push_back(made);
    at_.guard = guard;
  }
}

void recorder::note_store(const llvm::StoreInst &instruction) {
  if (probes_ > 0)
    return;
  const llvm::Value &value = *instruction.getValueOperand();
  for (const auto [each, scalar] : llvm::zip(leaves_of(value.getType(), launch_.layout), value_of(value))) {
    if (!is_plain_word(each.type) ||
        !is_aligned(*instruction.getPointerOperand(), instruction.getAlign(), bits_of(each.type)))
      return give_up(&instruction, "a store that is misaligned, or not of 1, 2, 4 or 8 bytes,");
    store made;
    made.bytes = bits_of(each.type) / 8;
    made.value = scalar;
    add_stores(instruction, *instruction.getPointerOperand(), each.offset, made);
  }
}

void recorder::note_bulk(const llvm::MemIntrinsic &bulk) {
  if (probes_ > 0)
    return;
  const term length = scalar_of(*bulk.getLength());
  if (!length->is_constant() || !interval{0, longest_copy}.contains(length->value))
    return give_up(&bulk, "a copy that is long, or whose length is not constant,");
  store made;
  const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk);
  made.bytes = common_divisor(common_divisor(length->value, 8), bulk.getDestAlign().valueOrOne().value());
  if (copy != nullptr)
    made.bytes = common_divisor(made.bytes, copy->getSourceAlign().valueOrOne().value());
  const term state = state_for_loads();
  const std::vector<pointee> sources =
      copy != nullptr ? pointees_of(scalar_of(*copy->getRawSource())) : std::vector<pointee>();
  for (wide offset = 0; offset < length->value; offset += made.bytes) {
    if (copy == nullptr)
      made.fill = at_.number(scalar_of(*bulk.getArgOperand(1)), 8, false);
    else if (sources.size() == 1 && sources[0].target != launch_.anywhere)
      made.source = logic_.load(state, sources[0].target->base + sources[0].offset + offset, 8);
    add_stores(bulk, *bulk.getRawDest(), offset, made);
  }
}

bool recorder::run_atomic(const llvm::Instruction &instruction) {
  if (probes_ > 0)
    return false;
  const auto *plain = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const bool only_reads = llvm::isa<llvm::LoadInst>(instruction);
  const llvm::Value &address = *instruction.getOperand(plain != nullptr ? 1 : 0);
  const llvm::Value &operand =
      only_reads ? static_cast<const llvm::Value &>(instruction) : *instruction.getOperand(plain != nullptr ? 0 : 1);
  if (!is_plain_word(operand.getType()) || operand.getType()->isVectorTy()) {
    give_up(&instruction, "an atomic of this type");
    return true;
  }
  const unsigned bits = bits_of(operand.getType());
  const auto stored = [&](term old) {
    if (only_reads || plain != nullptr)
      return only_reads ? old : scalar_of(operand);
    if (update != nullptr)
      return changed(logic_, update->getOperation(), old, scalar_of(operand), bits);
    return choice(equal(old, at_.number(scalar_of(operand), bits, true)), scalar_of(*instruction.getOperand(2)), old);
  };
  const term found = check_kernel_invariants(instruction, scalar_of(address), bits, stored);
  if (!only_reads) {
    store made;
    made.bytes = bits / 8;
    made.is_atomic = true;
    made.change = update != nullptr ? std::optional(update->getOperation()) : std::nullopt;
    made.operand = scalar_of(operand);
    made.value = stored(loaded(address, 0, operand.getType(), false));
    add_stores(instruction, address, 0, made);
  }
  access_memory(instruction);
  if (found.exists() && plain == nullptr && shape_.matters(instruction)) {
    term_list &result = values_[&instruction];
    result[0] = logic_.load(found, scalar_of(address), bits, false, false);
    if (result.size() > 1)
      result[1] = as_number(equal(result[0], at_.number(scalar_of(operand), bits, true)));
  }
  return true;
}

/// A recursive function is taken to read all that it is given.
void recorder::note_reads(const llvm::CallBase &call, const definition &callee, llvm::ArrayRef<term> arguments) {
  std::vector<const region *> read = callee.variables;
  for (const auto [value, address] : llvm::zip(call.args(), arguments.drop_front()))
    if (value->getType()->isPointerTy())
      for (const pointee &each : pointees_of(address))
        read.push_back(each.target);
  if (llvm::any_of(read, [&](const region *each) { return is_first_value(*each); }))
    give_up(&call, "a pure function of a parameter that the kernel changes");
  const std::size_t first = result_.accesses.size();
  for (const region *each : read)
    result_.accesses.push_back(
        {now(call), each, logic_.variable("any", {}), terms_.constant(1), use::read, abi::scope::system, phase_});
  add_reads(first);
}

/// Where a whole sub-group makes a shuffle together, its result is the operand as another work-item computed it.
bool recorder::run_shuffle(const llvm::CallBase &call) {
  const term own = launch_.linear_id(launch_.first), first = own - modulo(own, abi::sub_group_size);
  const auto in_lane = [&](term lane) {
    item ids = logic_.own();
    const term row = launch_.items[0], plane = row * launch_.items[1], id = first + lane;
    ids[3] = launch_.items[1] * launch_.items[2] == terms_.constant(1) ? id : modulo(id, row);
    ids[4] = modulo(quotient(id, row), launch_.items[1]);
    ids[5] = modulo(quotient(id, plane), launch_.items[2]);
    return std::pair(id < plane * launch_.items[2], logic_.as_item(ids));
  };
  const term mask = at_.number(scalar_of(*call.getArgOperand(0)), 32, false);
  auto [exists, anyone] = in_lane(logic_.variable("a lane", {0, abi::sub_group_size - 1}));
  const term stays_away = at_.guard && exists && !anyone(at_.guard);
  are_lanes_in_step_ =
      are_lanes_in_step_ && at_.counters.empty() && mask->range.low == power_of_two(32) - 1 &&
      launch_.oracle.solve_linear(stays_away && conjoin(terms_, launch_.facts)).is == answer::impossible;
  if (!are_lanes_in_step_ || !shape_.matters(call))
    return false;
  result_.meetings.push_back({now(call), mask});
  auto [is_there, theirs] = in_lane(modulo(scalar_of(*call.getArgOperand(2)), abi::sub_group_size));
  values_[&call] = {choice(is_there, theirs(scalar_of(*call.getArgOperand(1))), at_.arbitrary(word_range(32)))};
  return true;
}

bool recorder::run_other_call(const llvm::CallBase &call) {
  const std::optional<ir::builtin> called = ir::builtin_of(call);
  if (probes_ == 0 && (called == ir::builtin::barrier || called == ir::builtin::grid_barrier ||
                       called == ir::builtin::sub_group_barrier)) {
    const term fences =
        called == ir::builtin::barrier ? scalar_of(*call.getArgOperand(0)) : terms_.constant(abi::fence_all);
    add_step(step::kind::barrier, fences->is_constant() ? fences->value & abi::fence_all : 0, &call);
    for (const std::size_t each : open_)
      made_.scopes[each].has_barrier = true;
  }
  if (called == ir::builtin::shuffle && probes_ == 0 && !made_.is_alone)
    return run_shuffle(call);
  if (call.getCalledOperand()->getName() == ir::async_copy_name)
    give_up(&call, "an asynchronous copy");
  const auto known = logic_.definitions.find(call.getCalledFunction());
  if (known == logic_.definitions.end())
    return false;
  term_list arguments{state_for_loads()};
  for (const auto [value, parameter] : llvm::zip_equal(call.args(), known->second.source->parameters)) {
    const bool is_signed = value->getType()->isFloatingPointTy() || parameter.is_signed;
    arguments.push_back(value->getType()->isPointerTy()
                            ? scalar_of(*value)
                            : at_.number(scalar_of(*value), bits_of(value->getType()), is_signed));
  }
  if (probes_ == 0 && !is_pure_function())
    note_reads(call, known->second, arguments);
  if (known->second.source->function == kernel_.function && !clause_)
    made_.calls.push_back({at_.guard, arguments});
  values_[&call] = {terms_.apply(known->second.function, arguments)};
  return true;
}

/// Comparisons of floating-point numbers wait until their loads are resolved, and long sums stay sums.
bool recorder::run_arithmetic(const llvm::Instruction &instruction) {
  const auto *test = llvm::dyn_cast<llvm::FCmpInst>(&instruction);
  if (test != nullptr && is_plain_word(test->getOperand(0)->getType())) {
    term_list results;
    for (const auto [a, b] : llvm::zip(value_of(*test->getOperand(0)), value_of(*test->getOperand(1)))) {
      const bool is_sameness = clause_ && test->getPredicate() == llvm::CmpInst::FCMP_OEQ &&
                               (logic_.takes_reals || (!a->is_constant() && !b->is_constant()));
      logic_.compares_floats |= is_sameness;
      const meaning means{.is = is_sameness ? sense::sameness : sense::comparison,
                          .bits = bits_of(test->getOperand(0)->getType()),
                          .operation = test};
      results.push_back(terms_.apply(logic_.function({.name = "a comparison", .range = {0, 1}},
                                                     {is_sameness, test->getPredicate(),
                                                      test->getOperand(0)->getType()->getScalarType()->getTypeID()},
                                                     means),
                                     {a, b}));
    }
    values_[&instruction] = std::move(results);
    return true;
  }
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (instruction.getType()->isFPOrFPVectorTy() &&
      (call != nullptr ? call->arg_size() > 0
                       : llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst>(instruction)))
    logic_.note_floating(instruction, call != nullptr ? call->arg_size() : instruction.getNumOperands());
  if (instruction.getOpcode() != llvm::Instruction::Add || !instruction.getType()->isIntegerTy() ||
      !is_plain_word(instruction.getType()))
    return false;
  const term a = scalar_of(*instruction.getOperand(0)), b = scalar_of(*instruction.getOperand(1));
  if (a->operands.size() + b->operands.size() < 40)
    return false;
  values_[&instruction] = {a + b};
  return true;
}

} // namespace sheath::verify::contract
