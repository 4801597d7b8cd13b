#include "codegen/cpu/vector/records.hpp"

#include "codegen/cpu/traps.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::Instruction;

std::int64_t bytes_of(const Instruction &access) { return llvm::getLoadStoreType(&access)->getScalarSizeInBits() / 8; }

bool are_surely_apart(const Instruction &one, const Instruction &other) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(other) || other.isAtomic() || other.isVolatile())
    return false;
  const llvm::Value *first = llvm::getUnderlyingObject(llvm::getLoadStorePointerOperand(&one));
  const llvm::Value *second = llvm::getUnderlyingObject(llvm::getLoadStorePointerOperand(&other));
  return first != second && llvm::isIdentifiedObject(first) && llvm::isIdentifiedObject(second);
}

/// A record that later accesses may still join.
struct open_record : record {
  bool has_passed_trap = false; ///< since `place`: a later load must not come before its own check
  bool is_used = false;         ///< so its loads cannot be put off

  bool loads() const { return llvm::isa<llvm::LoadInst>(place); }
  bool has(const llvm::Value *value) const { return llvm::is_contained(llvm::make_second_range(fields), value); }

  /// Returns whether the record is still open after `other`, which is not one of its fields.
  bool survives(const Instruction &other) {
    is_used |= llvm::any_of(other.operand_values(), [&](const llvm::Value *operand) { return has(operand); });
    if (trap_condition(other) != nullptr) {
      has_passed_trap = true;
      return true;
    }
    const bool conflicts = other.mayHaveSideEffects() || (!loads() && other.mayReadFromMemory());
    return !conflicts || are_surely_apart(*place, other);
  }

  void move_to(std::int64_t field) {
    place = fields.at(field);
    for (const auto [distance, access] : std::exchange(fields, {}))
      fields[distance - field] = access;
    has_passed_trap = false;
  }
};

class record_finder {
public:
  record_finder(const shapes &known, llvm::ScalarEvolution &evolution) : known_(known), evolution_(evolution) {}

  void scan(llvm::BasicBlock &block) {
    constexpr std::size_t most_open = 8;
    for (Instruction &each : block) {
      const bool is_field = room_for(each) > 1;
      const bool has_joined = is_field && llvm::any_of(open_, [&](open_record &to) { return join(to, each); });
      close_if([&](open_record &one) { return !one.has(&each) && !one.survives(each); });
      if (is_field && !has_joined)
        open_.push_back({{&each, {{0, &each}}}});
      if (open_.size() > most_open)
        close_if([oldest = open_.front().place](open_record &one) { return one.place == oldest; });
    }
    close_if([](open_record &) { return true; });
  }

  std::vector<record> found;

private:
  /// How many elements a record of this access may span.
  std::int64_t room_for(const Instruction &access) const {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) || !is_plain(access) ||
        llvm::getLoadStoreType(&access)->isPointerTy() ||
        llvm::getLoadStoreAlignment(&access) < static_cast<std::uint64_t>(bytes_of(access)))
      return 0;
    if (!known_.is_scattered(access))
      return *known_.step_of(access);
    return llvm::isa<llvm::LoadInst>(access) && bytes_of(access) >= 4 ? chunk_bytes / bytes_of(access) : 0;
  }

  bool join(open_record &to, Instruction &access) {
    const auto address = [&](Instruction &of) { return evolution_.getSCEV(llvm::getLoadStorePointerOperand(&of)); };
    const std::int64_t size = bytes_of(access);
    if (access.getOpcode() != to.place->getOpcode() || size != bytes_of(*to.place) ||
        known_.step_of(access) != known_.step_of(*to.place) || (to.has_passed_trap && to.is_used) ||
        llvm::getLoadStoreAddressSpace(&access) != llvm::getLoadStoreAddressSpace(to.place))
      return false;
    const std::optional<llvm::APInt> bytes = evolution_.computeConstantDifference(address(access), address(*to.place));
    if (!bytes || !bytes->isSignedIntN(16) || bytes->getSExtValue() % size != 0)
      return false;
    const std::int64_t field = bytes->getSExtValue() / size;
    const std::int64_t length = std::max(field + 1, to.first() + to.length()) - std::min(field, to.first());
    if (length > room_for(access) || !to.fields.emplace(field, &access).second)
      return false;
    if (!to.loads() || to.has_passed_trap)
      to.move_to(field);
    return true;
  }

  void close_if(llvm::function_ref<bool(open_record &)> ends) {
    llvm::erase_if(open_, [&](open_record &each) {
      const bool is_over = ends(each);
      if (is_over && each.fields.size() > 1)
        found.push_back(each);
      return is_over;
    });
  }

  const shapes &known_;
  llvm::ScalarEvolution &evolution_;
  std::vector<open_record> open_;
};

void expand(llvm::MemCpyInst &copy, std::uint64_t count, llvm::Align size) {
  llvm::IRBuilder<> builder(&copy);
  llvm::Type *element = builder.getIntNTy(size.value() * 8);
  llvm::SmallVector<llvm::Value *> values;
  for (const std::uint64_t index : llvm::seq(count))
    values.push_back(
        builder.CreateAlignedLoad(element, builder.CreateConstGEP1_64(element, copy.getRawSource(), index), size));
  for (const auto [index, value] : llvm::enumerate(values))
    builder.CreateAlignedStore(value, builder.CreateConstGEP1_64(element, copy.getRawDest(), index), size);
  copy.eraseFromParent();
}

} // namespace

std::vector<record> find_records(llvm::Function &item, const shapes &known, llvm::ScalarEvolution &evolution) {
  record_finder finder(known, evolution);
  for (llvm::BasicBlock &block : item)
    finder.scan(block);
  return std::move(finder.found);
}

void expand_short_copies(llvm::Function &item) {
  constexpr std::uint64_t most_elements = 4;
  const auto is_private = [](const llvm::Value *address) {
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
  };
  for (Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item))) {
    auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction);
    const std::optional<llvm::APInt> length = copy != nullptr ? copy->getLengthInBytes() : std::nullopt;
    if (!length || copy->isVolatile() || is_private(copy->getRawDest()) || is_private(copy->getRawSource()))
      continue;
    const llvm::Align size = llvm::commonAlignment(
        std::min({copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne(), llvm::Align(8)}),
        length->getZExtValue());
    if (const std::uint64_t count = length->getZExtValue() / size.value(); count <= most_elements)
      expand(*copy, count, size);
  }
}

} // namespace sheath::codegen::cpu
