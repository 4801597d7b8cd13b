// An instruction that has no vector form runs in a function of its own, which loops over the active lanes.
#include "codegen/cpu/atomics.hpp"
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/gang.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::codegen::cpu {
namespace {

/// A vector on the stack, where a variable can index it. Booleans take a byte each.
class lane_array {
public:
  lane_array(llvm::IRBuilder<> &builder, llvm::Type *vector)
      : builder_(builder), type_(vector),
        stored_(vector->isIntOrIntVectorTy(1) ? vector->getWithNewBitWidth(8) : vector),
        memory_(builder.CreateAlloca(stored_)) {
    memory_->setAlignment(std::min(memory_->getAlign(), llvm::Align(64)));
  }

  void write_all(llvm::Value *vector) const {
    builder_.CreateAlignedStore(convert(vector, stored_), memory_, memory_->getAlign());
  }
  llvm::Value *read_all() const {
    return convert(builder_.CreateAlignedLoad(stored_, memory_, memory_->getAlign()), type_);
  }
  void write(llvm::Value *lane, llvm::Value *value) const {
    builder_.CreateStore(convert(value, stored_->getScalarType()), address(lane));
  }
  llvm::Value *read(llvm::Value *lane) const {
    return convert(builder_.CreateLoad(stored_->getScalarType(), address(lane)), type_->getScalarType());
  }

private:
  llvm::Value *address(llvm::Value *lane) const {
    return builder_.CreateInBoundsGEP(stored_->getScalarType(), memory_, lane);
  }
  llvm::Value *convert(llvm::Value *value, llvm::Type *type) const {
    return value->getType() == type ? value : builder_.CreateZExtOrTrunc(value, type);
  }

  llvm::IRBuilder<> &builder_;
  llvm::Type *type_;
  llvm::Type *stored_;
  llvm::AllocaInst *memory_;
};

bool is_passed(const llvm::Value *operand) { return llvm::isa<llvm::Instruction, llvm::Argument>(operand); }

/// The function's parameters are the bits of the active lanes, then the operands that `is_passed`.
void build_loop(llvm::Function &function, const llvm::Instruction &instruction) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "entry", &function));
  llvm::SmallVector<std::optional<lane_array>> operands(function.arg_size());
  for (llvm::Argument &argument : function.args())
    if (argument.getType()->isVectorTy())
      operands[argument.getArgNo()].emplace(builder, argument.getType()).write_all(&argument);
  llvm::Type *type = function.getReturnType();
  llvm::SmallVector<lane_array> results;
  for (llvm::Type *field : type->isVectorTy() ? llvm::ArrayRef(type) : type->subtypes())
    results.emplace_back(builder, field);

  llvm::BasicBlock *entry = builder.GetInsertBlock();
  auto *loop = llvm::BasicBlock::Create(function.getContext(), "lane", &function);
  auto *done = llvm::BasicBlock::Create(function.getContext(), "done", &function);
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode *left = builder.CreatePHI(builder.getInt64Ty(), 2);
  llvm::Value *lane = builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, builder.getTrue());
  llvm::Instruction *copy = instruction.clone();
  unsigned index = 0;
  for (llvm::Use &operand : copy->operands())
    if (is_passed(operand) && ++index != 0)
      operand = operands[index] ? operands[index]->read(lane) : function.getArg(index);
  builder.Insert(copy)->setDebugLoc({});
  copy->dropUnknownNonDebugMetadata();
  for (const auto [field, result] : llvm::enumerate(results))
    result.write(lane, type->isStructTy() ? builder.CreateExtractValue(copy, field) : copy);
  llvm::Value *rest = builder.CreateAnd(left, builder.CreateSub(left, builder.getInt64(1)));
  left->addIncoming(function.getArg(0), entry);
  left->addIncoming(rest, loop);
  builder.CreateCondBr(builder.CreateIsNotNull(rest), loop, done);

  builder.SetInsertPoint(done);
  llvm::SmallVector<llvm::Value *> vectors;
  for (const lane_array &result : results)
    vectors.push_back(result.read_all());
  if (type->isStructTy())
    builder.CreateAggregateRet(vectors.data(), vectors.size());
  else
    builder.CreateRet(vectors.empty() ? nullptr : vectors.front());
}

/// Loads and stores of one type share a function. Any other instruction has its own, and so no name.
std::string shared_name(const gang &lanes, const llvm::Instruction &instruction, const llvm::FunctionType &type) {
  std::string name;
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isAtomic() && !instruction.isVolatile() &&
      llvm::all_of(instruction.operands(), is_passed))
    llvm::raw_string_ostream(name) << "sheath." << instruction.getOpcodeName() << '.' << name_of(lanes.how.level)
                                   << ".align" << llvm::getLoadStoreAlignment(&instruction).value() << ' ' << type;
  return name;
}

} // namespace

llvm::Value *for_each_lane(gang &lanes, llvm::Instruction &instruction) {
  llvm::SmallVector<llvm::Value *> arguments{lanes.CreateZExt(lanes.bits(lanes.mask), lanes.getInt64Ty())};
  for (llvm::Value *operand : llvm::make_filter_range(instruction.operand_values(), is_passed))
    arguments.push_back(lanes.base_or_vector(operand));
  auto *type = llvm::FunctionType::get(
      lanes.widen(instruction.getType()),
      llvm::map_to_vector(arguments, [](const llvm::Value *argument) { return argument->getType(); }), false);

  const std::string name = shared_name(lanes, instruction, *type);
  llvm::Function *function = name.empty() ? nullptr : lanes.module.getFunction(name);
  if (function == nullptr) {
    function = make_helper(lanes.module, type, name.empty() ? "sheath.each_lane" : name, lanes.how.level);
    if (!instruction.mayHaveSideEffects()) {
      function->setWillReturn();
      function->setMemoryEffects(instruction.mayReadFromMemory() ? llvm::MemoryEffects::readOnly()
                                                                 : llvm::MemoryEffects::none());
    }
    build_loop(*function, instruction);
    lower_unobserved_atomics(*function);
  }
  return lanes.CreateCall(function, arguments);
}

} // namespace sheath::codegen::cpu
