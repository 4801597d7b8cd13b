// Plain functions become SPIR-V one instruction at a time. LLVM's back end would take longer than the rest of a build.
#include "codegen/spirv/operations.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Operator.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

class kernel_writer {
public:
  kernel_writer(const llvm::Function &entry, module_writer &out) : entry_(entry), out_(out), code_(out.code) {}

  void write() {
    const word function = out_.new_id();
    write_signature(function);
    const llvm::ReversePostOrderTraversal<const llvm::Function *> blocks(&entry_); // each after its dominators
    reached_.insert_range(blocks);
    for (const llvm::BasicBlock *block : blocks) {
      code_.add(op::label, id(block));
      if (block->isEntryBlock())
        write_variables();
      for (const Instruction &each : *block)
        write(each);
    }
    code_.add(op::function_end, {});
    out_.add_kernel(function, entry_.getName(), built_ins_.getArrayRef());
  }

private:
  word id(const Value *value) {
    word &known = ids_[value];
    if (known == 0)
      known = llvm::isa<llvm::Constant>(value) ? out_.constant(*llvm::cast<llvm::Constant>(value)) : out_.new_id();
    return known;
  }

  word type_of(const Value &value) { return out_.type(value.getType()); }

  word type_of_parameter(const llvm::Argument &formal) {
    return formal.hasByValAttr() ? out_.pointer_to(formal.getParamByValType(), *formal.getType()) : type_of(formal);
  }

  void write_signature(word function) {
    constexpr word by_value = 2;
    llvm::SmallVector<word> types{out_.type(entry_.getReturnType())};
    for (const llvm::Argument &formal : entry_.args())
      types.push_back(type_of_parameter(formal));
    code_.add(op::function, {types.front(), function, 0, out_.function_type(types)});
    for (const llvm::Argument &formal : entry_.args()) {
      const word given = formal.hasByValAttr() ? out_.new_id() : id(&formal);
      code_.add(op::parameter, {type_of_parameter(formal), given});
      if (!formal.hasByValAttr())
        continue;
      out_.decorate(given, decoration::parameter, by_value);
      out_.decorate(given, decoration::alignment, static_cast<word>(formal.getParamAlign().valueOrOne().value()));
      objects_.emplace_back(&formal, given);
    }
  }

  /// They come first in a function.
  void write_variables() {
    for (const Instruction &each : entry_.getEntryBlock()) {
      const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (variable == nullptr)
        continue;
      const word made = objects_.emplace_back(variable, out_.new_id()).second;
      code_.add(op::variable, {out_.pointer_to(variable->getAllocatedType(), *variable->getType()), made,
                               llvm::to_underlying(storage::function)});
      out_.decorate(made, decoration::alignment, static_cast<word>(variable->getAlign().value()));
    }
    for (const auto [address, object] : objects_)
      code_.add(op::bitcast, {type_of(*address), id(address), object});
  }

  word address_of(llvm::Type *pointee, const Value *bytes) {
    if (pointee->isIntegerTy(8))
      return id(bytes);
    const word typed = out_.new_id();
    code_.add(op::bitcast, {out_.pointer_to(pointee, *bytes->getType()), typed, id(bytes)});
    return typed;
  }

  void add_access(const Instruction &access, llvm::SmallVectorImpl<word> &operands) {
    constexpr word is_volatile = 1, is_aligned = 2;
    operands.push_back(address_of(llvm::getLoadStoreType(&access), llvm::getLoadStorePointerOperand(&access)));
    if (llvm::isa<llvm::StoreInst>(access))
      operands.push_back(id(access.getOperand(0)));
    operands.append({is_aligned | (access.isVolatile() ? is_volatile : 0),
                     static_cast<word>(llvm::getLoadStoreAlignment(&access).value())});
  }

  /// Only an atomic has a pointer among them.
  void add_arguments(const llvm::CallInst &call, llvm::SmallVectorImpl<word> &operands) {
    for (const Value *argument : call.args()) {
      if (!argument->getType()->isPointerTy()) {
        operands.push_back(id(argument));
        continue;
      }
      llvm::Type *object = call.getType()->isVoidTy() ? call.args().end()[-1]->getType() : call.getType();
      if (object->isIntegerTy(64))
        out_.need(capability::int64_atomics);
      operands.push_back(address_of(object, argument));
    }
  }

  void add_question(const llvm::CallInst &call, word number, llvm::SmallVectorImpl<word> &operands) {
    llvm::Type *axes = llvm::FixedVectorType::get(call.getType(), 3);
    const word variable = out_.built_in(number, axes), loaded = out_.new_id();
    built_ins_.insert(variable);
    code_.add(op::load, {out_.type(axes), loaded, variable});
    operands.append({loaded, static_cast<word>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue())});
  }

  void add_choices(const llvm::PHINode &choice, llvm::SmallVectorImpl<word> &operands) {
    llvm::SmallPtrSet<const llvm::BasicBlock *, 8> named;
    for (const auto [value, from] : llvm::zip_equal(choice.incoming_values(), choice.blocks()))
      if (reached_.contains(from) && named.insert(from).second)
        operands.append({id(value), id(from)});
  }

  void write_branch(const llvm::BranchInst &branch) {
    if (branch.isConditional() && branch.getSuccessor(0) != branch.getSuccessor(1))
      code_.add(op::branch_if, {id(branch.getCondition()), id(branch.getSuccessor(0)), id(branch.getSuccessor(1))});
    else
      code_.add(op::branch, id(branch.getSuccessor(0)));
  }

  void note_wrapping(const Instruction &each) {
    if (!each.isBinaryOp() || !llvm::isa<llvm::OverflowingBinaryOperator>(each))
      return;
    if (each.hasNoSignedWrap())
      out_.decorate(id(&each), decoration::no_signed_wrap);
    if (each.hasNoUnsignedWrap())
      out_.decorate(id(&each), decoration::no_unsigned_wrap);
  }

  void write(const Instruction &each) {
    const auto [code, number] = operation_for(each);
    if (code == op::variable)
      return;
    if (code == op::branch)
      return write_branch(llvm::cast<llvm::BranchInst>(each));
    llvm::SmallVector<word> operands;
    if (!each.getType()->isVoidTy())
      operands = {type_of(each), id(&each)};
    if (code == op::extended)
      operands.append({module_writer::opencl_set, number});

    if (code == op::load || code == op::store)
      add_access(each, operands);
    else if (code == op::phi)
      add_choices(llvm::cast<llvm::PHINode>(each), operands);
    else if (code == op::extract)
      add_question(llvm::cast<llvm::CallInst>(each), number, operands);
    else if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&each))
      add_arguments(*call, operands);
    else
      for (const Value *operand : each.operand_values())
        operands.push_back(id(operand));
    code_.add(code, operands);
    note_wrapping(each);
  }

  const llvm::Function &entry_;
  module_writer &out_;
  section &code_;
  llvm::DenseMap<const Value *, word> ids_;
  llvm::DenseSet<const llvm::BasicBlock *> reached_;
  llvm::SmallSetVector<word, 4> built_ins_;
  llvm::SmallVector<std::pair<const Value *, word>> objects_; ///< with the ids that have their real types
};

} // namespace

std::string write_module(llvm::ArrayRef<const llvm::Function *> entries) {
  module_writer out;
  for (const llvm::Function *each : entries)
    kernel_writer(*each, out).write();
  return out.bytes();
}

} // namespace sheath::codegen::spirv
