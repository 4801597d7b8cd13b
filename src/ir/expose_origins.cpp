// Pointers and sizes that pass through private memory.
#include "ir/accesses.hpp"
#include "ir/origins.hpp"
#include "ir/passes.hpp"
#include "ir/pipes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::ir {
namespace {

constexpr std::size_t most_candidates = 16;

/// Bytes of a variable: those from `begin` up to `end`.
struct part {
  const llvm::Value *variable = nullptr;
  std::int64_t begin = 0, end = 0;

  bool overlaps(const part &other) const {
    return variable == other.variable && begin < other.end && other.begin < end;
  }
};

part part_at(const llvm::Value *address, std::uint64_t bytes, const llvm::DataLayout &layout) {
  llvm::APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  const llvm::Value *base = address->stripAndAccumulateConstantOffsets(layout, offset, true);
  return {base, offset.getSExtValue(), offset.getSExtValue() + static_cast<std::int64_t>(bytes)};
}

/// The optimiser would take such a load for poison, and no check would see it.
void keep_overruns_of_constants(llvm::LoadInst &load) {
  const llvm::DataLayout &layout = load.getDataLayout();
  const part read = part_at(load.getPointerOperand(), layout.getTypeStoreSize(load.getType()), layout);
  const auto *table = llvm::dyn_cast<llvm::GlobalVariable>(read.variable);
  if (table != nullptr && table->hasInitializer() &&
      (read.begin < 0 || std::cmp_greater(read.end, layout.getTypeAllocSize(table->getValueType()).getFixedValue())))
    load.setVolatile(true);
}

/// The array of pointers in a private variable, of which a load reads an element that is not constant.
std::optional<part> array_read_by(const llvm::LoadInst &load) {
  const llvm::DataLayout &layout = load.getDataLayout();
  const auto *element = llvm::dyn_cast<llvm::GetElementPtrInst>(load.getPointerOperand());
  if (element == nullptr || !load.getType()->isPointerTy() || !load.isSimple() || element->getNumIndices() != 2)
    return std::nullopt;
  llvm::Type *array = element->getSourceElementType();
  const auto *first = llvm::dyn_cast<llvm::Constant>(element->getOperand(1));
  if (!array->isArrayTy() || array->getArrayElementType() != load.getType() ||
      array->getArrayNumElements() > most_candidates || first == nullptr || !first->isNullValue())
    return std::nullopt;
  const part whole = part_at(element->getPointerOperand(), layout.getTypeAllocSize(array), layout);
  return llvm::isa<llvm::AllocaInst>(whole.variable) ? std::optional(whole) : std::nullopt;
}

/// Gathers the stores that write into `array`. False if anything else may.
bool find_stores(const llvm::Value &address, const part &array, llvm::SmallVectorImpl<llvm::StoreInst *> &stores) {
  return llvm::all_of(address.uses(), [&](const llvm::Use &use) {
    auto *user = llvm::cast<llvm::Instruction>(use.getUser());
    if (llvm::isa<llvm::GetElementPtrInst>(user))
      return find_stores(*user, array, stores);
    const llvm::SmallVector<access, 2> made = accesses_of(*user);
    const access *own = llvm::find_if(made, [&](const access &each) { return each.address == &use; });
    if (own == made.end() || !own->writes)
      return own != made.end() || user->isLifetimeStartOrEnd();
    const auto *bytes = llvm::dyn_cast_if_present<llvm::ConstantInt>(own->bytes);
    const part written = part_at(&address, bytes != nullptr ? bytes->getZExtValue() : 0, user->getDataLayout());
    if (bytes == nullptr || written.variable != array.variable)
      return false;
    if (!written.overlaps(array))
      return true;
    stores.push_back(llvm::dyn_cast<llvm::StoreInst>(user));
    return stores.back() != nullptr;
  });
}

/// Turns a load from an array whose elements are each stored once, beforehand, into a choice between those.
void choose_among_stored(llvm::LoadInst &load, const part &array, const llvm::DominatorTree &dominators) {
  llvm::SmallVector<llvm::StoreInst *> stores;
  if (!find_stores(*array.variable, array, stores) || stores.empty())
    return;
  const llvm::DataLayout &layout = load.getDataLayout();
  const auto size = static_cast<std::int64_t>(layout.getTypeAllocSize(load.getType()));
  llvm::SmallVector<llvm::Value *> elements((array.end - array.begin) / size);
  for (llvm::StoreInst *store : stores) {
    const std::int64_t offset = part_at(store->getPointerOperand(), 0, layout).begin - array.begin;
    if (store->getValueOperand()->getType() != load.getType() || offset < 0 || offset % size != 0 ||
        !dominators.dominates(store, &load) || std::exchange(elements[offset / size], store->getValueOperand()))
      return;
  }
  llvm::Value *index = llvm::cast<llvm::GetElementPtrInst>(load.getPointerOperand())->getOperand(2);
  llvm::IRBuilder<> builder(load.getNextNode());
  llvm::Value *chosen = stores.front()->getValueOperand();
  for (const auto [number, element] : llvm::enumerate(elements))
    if (element != nullptr && element != stores.front()->getValueOperand())
      chosen = builder.CreateSelect(builder.CreateICmpEQ(index, llvm::ConstantInt::get(index->getType(), number)),
                                    element, chosen);
  load.replaceAllUsesWith(chosen); // the load stays, so that its index is checked
}

bool hides_a_value(const llvm::Instruction &instruction) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load != nullptr && !load->getType()->isFPOrFPVectorTy() &&
         llvm::isa<llvm::AllocaInst>(load->getPointerOperand()->stripInBoundsConstantOffsets());
}

} // namespace

void forward_fields(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (auto *field = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
      if (llvm::Value *value = llvm::FindInsertedValue(field->getAggregateOperand(), field->getIndices())) {
        field->replaceAllUsesWith(value);
        field->eraseFromParent();
      }
  for (llvm::BasicBlock &block : llvm::reverse(function))
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::reverse(block)))
      if (instruction.use_empty() &&
          llvm::isa<llvm::InsertValueInst, llvm::ExtractValueInst, llvm::ZExtInst>(instruction))
        instruction.eraseFromParent();
}

void expose_origins(llvm::Function &kernel) {
  forward_fields(kernel);
  // The optimiser does not know that a pipe orders memory.
  if (llvm::any_of(llvm::instructions(kernel), hides_a_value) && !uses_pipes(kernel)) {
    for (llvm::Instruction &instruction : llvm::instructions(kernel))
      if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        keep_overruns_of_constants(*load);
    pass_runner().run(kernel, "early-cse<memssa>");
  }
  std::optional<llvm::DominatorTree> dominators;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      if (const std::optional<part> array = array_read_by(*load); array && !load->use_empty())
        choose_among_stored(*load, *array, dominators ? *dominators : dominators.emplace(kernel));
}

} // namespace sheath::ir
