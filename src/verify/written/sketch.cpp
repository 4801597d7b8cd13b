#include "verify/written/sketch.hpp"

#include "ir/accesses.hpp"
#include "ir/builtins.hpp"
#include "ir/location.hpp"
#include "ir/pointer_use.hpp"
#include "spaces/row.hpp"
#include "verify/term/traversal.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify::written {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

/// A product of larger sums is not worth writing down.
constexpr std::size_t most_parts = 24;

term compared(llvm::CmpInst::Predicate test, term a, term b) {
  if (llvm::ICmpInst::isEquality(test))
    return test == llvm::CmpInst::ICMP_EQ ? equal(a, b) : !equal(a, b);
  if (llvm::ICmpInst::isGT(test) || llvm::ICmpInst::isGE(test))
    std::swap(a, b);
  return llvm::CmpInst::isStrictPredicate(test) ? a < b : a <= b;
}

class sketcher {
public:
  sketcher(const ir::kernel &kernel, sketch &into)
      : kernel_(kernel), made_(into), terms_(*into.terms), layout_(kernel.function->getDataLayout()),
        dominators_(*kernel.function), post_dominators_(*kernel.function), loops_(dominators_),
        order_(kernel.function) {
    for (const auto &[which, name] : {std::pair(ir::builtin::group_count, "gridDim"),
                                      {ir::builtin::group_id, "blockIdx"},
                                      {ir::builtin::local_size, "blockDim"},
                                      {ir::builtin::local_id, "threadIdx"}})
      for (const unsigned axis : {2, 1, 0})
        geometry_[{which, axis}] =
            named(name + axis_suffix(axis), {llvm::StringRef(name).ends_with("Dim") ? 1 : 0, power_of_two(31)});
    guards_[&kernel.function->getEntryBlock()] = terms_.truth(true);
  }

  void draw() { made_.events = run(nullptr); }

private:
  term named(std::string name, interval range = interval::of_word(64, true)) {
    return terms_.symbol({.name = std::move(name), .range = range, .varies = variation::item});
  }
  term unknown() {
    return terms_.symbol(
        {.name = "?", .range = interval::of_word(64, true), .varies = variation::item, .is_opaque = true});
  }
  term holds(const llvm::Value &value) { return !equal(value_of(value), 0); }

  term start_of(buffer made) {
    const term base = named(made.name);
    by_base_[base] = &made_.buffers.emplace_back(std::move(made));
    return base;
  }

  term start_of(const llvm::GlobalVariable &variable) {
    if (variable.isConstant())
      return terms_.constant(0);
    buffer made{.name = source_name(variable), .is_local = spaces::space_of(variable) == spaces::local};
    std::vector<wide> sizes;
    llvm::Type *type = variable.getValueType();
    for (; type->isArrayTy(); sizes.push_back(layout_.getTypeAllocSize(type).getFixedValue()))
      type = type->getArrayElementType();
    made.element_size = std::max<wide>(layout_.getTypeAllocSize(type).getFixedValue(), 1);
    for (const wide each : sizes)
      made.rows.push_back(std::max<wide>(each / made.element_size, 1));
    return start_of(std::move(made));
  }

  term value_of(const llvm::Value &value) {
    if (const term known = values_.lookup(&value); known.exists())
      return known;
    const term result = computed(value);
    return values_[&value] = result.exists() && result->operands.size() <= most_parts ? result : unknown();
  }

  term computed(const llvm::Value &value) {
    if (const auto *number = dyn_cast<llvm::ConstantInt>(&value); number != nullptr && number->getBitWidth() <= 64)
      return terms_.constant(number->getBitWidth() == 1 ? number->getZExtValue() : wide{number->getSExtValue()});
    if (const auto *variable = dyn_cast<llvm::GlobalVariable>(&value))
      return start_of(*variable);
    if (const auto *formal = dyn_cast<llvm::Argument>(&value); formal != nullptr && !formal->hasByValAttr()) {
      const ir::parameter &source = kernel_.parameters[formal->getArgNo()];
      return !formal->getType()->isPointerTy() ? named(source.name)
                                               : start_of({source.name,
                                                           std::max(source.element_size, 1U),
                                                           {1},
                                                           spaces::space_of(*formal) == spaces::local});
    }
    if (const std::optional<ir::builtin> called = ir::builtin_of(value))
      return *called <= ir::builtin::group_count
                 ? geometry_.at({*called, ir::axis_of(llvm::cast<llvm::CallBase>(value))})
                 : term();
    if (const auto *extreme = dyn_cast<llvm::MinMaxIntrinsic>(&value))
      return (llvm::ICmpInst::isLT(extreme->getPredicate()) ? minimum : maximum)(value_of(*extreme->getLHS()),
                                                                                 value_of(*extreme->getRHS()));
    if (const auto *load = dyn_cast<llvm::LoadInst>(&value))
      return loaded(*load);
    if (const auto *element = dyn_cast<llvm::GEPOperator>(&value))
      return address_of(*element);
    const auto *operation = dyn_cast<llvm::Operator>(&value);
    return operation != nullptr && value.getType()->isIntOrPtrTy() ? operated(*operation) : term();
  }

  /// A contract can name an element of a table that the kernel only reads.
  term loaded(const llvm::LoadInst &load) {
    const auto *table = dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(load.getPointerOperand()));
    const buffer *source = table != nullptr ? by_base_.lookup(value_of(*table)) : nullptr;
    if (source == nullptr || !load.getType()->isIntegerTy(8 * source->element_size) || !uses_ ||
        uses_->of_parameter[table->getArgNo()] != abi::access::read)
      return {};
    const auto [known, is_new] = tables_.try_emplace(source);
    if (is_new)
      known->second = terms_.declare({.name = source->name + "[{}]", .range = interval::of_word(64, true)});
    return terms_.apply(known->second,
                        quotient(value_of(*load.getPointerOperand()) - value_of(*table), source->element_size));
  }

  term address_of(const llvm::GEPOperator &element) {
    const unsigned bits = layout_.getIndexTypeSizeInBits(element.getType());
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt offset(bits, 0);
    if (!element.getType()->isPointerTy() || !element.collectOffset(layout_, bits, indices, offset))
      return {};
    term address = value_of(*element.getPointerOperand()) + offset.getSExtValue();
    for (const auto &[index, scale] : indices)
      address = address + value_of(*index) * scale.getSExtValue();
    return address;
  }

  term operated(const llvm::Operator &operation) {
    const unsigned opcode = operation.getOpcode();
    const auto operand = [&](unsigned index) { return value_of(*operation.getOperand(index)); };
    const auto test = [&](unsigned index) { return holds(*operation.getOperand(index)); };
    if (llvm::is_contained({Instruction::Trunc, Instruction::ZExt, Instruction::SExt, Instruction::AddrSpaceCast},
                           opcode))
      return operand(0);
    if (opcode == Instruction::ICmp)
      return as_number(compared(llvm::cast<llvm::ICmpInst>(operation).getPredicate(), operand(0), operand(1)));
    if (opcode == Instruction::Select)
      return choice(test(0), operand(1), operand(2));
    if (!Instruction::isBinaryOp(opcode))
      return {};
    if (operation.getType()->isIntegerTy(1))
      return as_number(opcode == Instruction::And  ? test(0) && test(1)
                       : opcode == Instruction::Or ? test(0) || test(1)
                                                   : select(test(0), !test(1), test(1)));
    const term a = operand(0), b = operand(1);
    const bool is_small = b->is_constant() && interval{0, 62}.contains(b->value);
    switch (opcode) {
    case Instruction::Add:
      return a + b;
    case Instruction::Sub:
      return a - b;
    case Instruction::Mul:
      return a * b;
    case Instruction::SDiv:
    case Instruction::UDiv:
      return quotient(a, b);
    case Instruction::SRem:
    case Instruction::URem:
      return modulo(a, b);
    case Instruction::Shl:
      return is_small ? a * power_of_two(b->value) : term();
    case Instruction::AShr:
    case Instruction::LShr:
      return is_small ? quotient(a, power_of_two(b->value)) : term();
    case Instruction::And:
      return b->is_constant() && b->value >= 0 ? bit_and(a, b) : term();
    default:
      return {};
    }
  }

  term edge_guard(const llvm::BasicBlock &from, const llvm::BasicBlock &to) {
    const term guard = guards_.lookup(&from);
    const auto *branch = dyn_cast<llvm::BranchInst>(from.getTerminator());
    if (!guard.exists() || branch == nullptr)
      return guard.exists() ? guard && unknown() >= 1 : terms_.truth(false);
    if (!branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
      return guard;
    return guard && (branch->getSuccessor(0) == &to ? holds(*branch->getCondition()) : !holds(*branch->getCondition()));
  }

  /// A loop is taken to end, by whichever of its exits.
  term guard_of(const llvm::BasicBlock &block) {
    const llvm::BasicBlock *fork = dominators_.getNode(&block)->getIDom()->getBlock();
    if (loops_.getLoopFor(fork) == loops_.getLoopFor(&block) && post_dominators_.dominates(&block, fork))
      return guards_.at(fork);
    term all = terms_.truth(false);
    for (const llvm::BasicBlock *from : llvm::predecessors(&block)) {
      const llvm::Loop *left = loops_.getLoopFor(from);
      while (left != nullptr && left->getParentLoop() != nullptr && !left->getParentLoop()->contains(&block))
        left = left->getParentLoop();
      const term own = left != nullptr && !left->contains(&block)
                           ? guards_.lookup_or(left->getHeader(), terms_.truth(false))
                           : edge_guard(*from, block);
      const term mine = relative_to(all, own), theirs = relative_to(own, all);
      all = all->is_false() ? own : own->is_false() ? all : relative_to(all, mine) && (mine || theirs);
    }
    return all;
  }

  /// Of the ways from blocks that are wanted.
  term merged(const llvm::PHINode &phi, llvm::function_ref<bool(const llvm::BasicBlock *)> is_wanted) {
    term result;
    for (const auto [from, value] : llvm::zip(phi.blocks(), phi.incoming_values())) {
      if (!is_wanted(from) || !guards_.contains(from))
        continue;
      const term way = relative_to(edge_guard(*from, *phi.getParent()), guards_.lookup(phi.getParent()));
      result = result.exists() ? choice(way, value_of(*value), result) : value_of(*value);
    }
    return result.exists() ? result : unknown();
  }

  event run_loop(const llvm::Loop &loop) {
    const llvm::BasicBlock &head = *loop.getHeader();
    const auto is_inside = [&](const llvm::BasicBlock *block) { return loop.contains(block); };
    event made{.is = event::kind::loop, .guard = guards_[&head], .where = ir::location_of(loop.getStartLoc())};
    for (const llvm::PHINode &each : head.phis()) {
      made.variables.push_back({each.getType()->isIntegerTy() ? named(source_name(each)) : unknown(),
                                merged(each, std::not_fn(is_inside)),
                                {}});
      values_[&each] = made.variables.back().name;
    }
    made.body = run(&loop);
    for (const auto [variable, phi] : llvm::zip(made.variables, head.phis()))
      variable.next = merged(phi, is_inside);
    return made;
  }

  void run_block(const llvm::BasicBlock &block, std::vector<event> &into) {
    const term guard = guards_[&block];
    for (const Instruction &each : block) {
      if (const auto *phi = dyn_cast<llvm::PHINode>(&each); phi != nullptr && !values_.contains(phi)) {
        const term value = merged(*phi, [](const llvm::BasicBlock *) { return true; });
        values_[phi] = value;
      } else if (each.getType()->isIntOrPtrTy()) {
        value_of(each); // in order, so that no chain of operands is long
      }
      if (ir::builtin_of(each) == ir::builtin::barrier)
        into.push_back({event::kind::barrier, guard, place_of(&each, kernel_)});
      for (const ir::access &made : ir::accesses_of(each))
        add_access(each, made, guard, into);
    }
  }

  void add_access(const Instruction &at, const ir::access &made, term guard, std::vector<event> &into) {
    const term address = value_of(*made.address->get());
    const auto *bytes = llvm::dyn_cast_if_present<llvm::ConstantInt>(made.bytes);
    for (const term base : subterms(address)) {
      const buffer *target = by_base_.lookup(base);
      if (target == nullptr)
        continue;
      const term index = quotient(address - base, target->element_size);
      const bool is_plain = bytes != nullptr && bytes->getZExtValue() <= target->element_size && !index->is_opaque &&
                            !subterms(index).contains(base);
      // An atomic needs only some of the permission.
      into.push_back({made.writes && !at.isAtomic() ? event::kind::write : event::kind::read,
                      guard,
                      {},
                      target,
                      is_plain ? index : term()});
    }
  }

  std::vector<event> run(const llvm::Loop *loop) {
    std::vector<event> events;
    for (const llvm::BasicBlock *block : order_) {
      const llvm::Loop *own = loops_.getLoopFor(block);
      const bool starts_inner = own != nullptr && own->getHeader() == block && own->getParentLoop() == loop;
      if (own != loop && !starts_inner)
        continue;
      if (!guards_.contains(block)) {
        const term guard = guard_of(*block);
        guards_[block] = guard;
      }
      if (starts_inner)
        events.push_back(run_loop(*own));
      else
        run_block(*block, events);
    }
    return events;
  }

  const ir::kernel &kernel_;
  sketch &made_;
  term_store &terms_;
  const llvm::DataLayout &layout_;
  const llvm::DominatorTree dominators_;
  const llvm::PostDominatorTree post_dominators_;
  const llvm::LoopInfo loops_;
  const llvm::ReversePostOrderTraversal<llvm::Function *> order_;
  const std::optional<ir::pointer_uses> uses_ = ir::trace_pointer_uses(*kernel_.function);
  llvm::DenseMap<const buffer *, unsigned> tables_;
  std::map<std::pair<ir::builtin, unsigned>, term> geometry_;
  llvm::DenseMap<const llvm::Value *, term> values_;
  llvm::DenseMap<const llvm::BasicBlock *, term> guards_;
  llvm::DenseMap<term, const buffer *> by_base_;
};

} // namespace

bool event::has_barrier() const { return is == kind::barrier || llvm::any_of(body, std::mem_fn(&event::has_barrier)); }

sketch sketch_of(const ir::kernel &kernel) {
  sketch made;
  sketcher(kernel, made).draw();
  return made;
}

} // namespace sheath::verify::written
