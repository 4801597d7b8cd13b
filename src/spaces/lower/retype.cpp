// Instructions are changed in place, each after those that it uses.
#include "spaces/lower/retype.hpp"

#include "ir/accesses.hpp"
#include "spaces/lower/dispatch.hpp"
#include "spaces/questions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::spaces {
namespace {

using llvm::Instruction;

class retyper {
public:
  retyper(const row_table &rows, const forms &target, const constants &fixed)
      : rows_(rows), target_(target), fixed_(fixed) {}

  void run(llvm::Function &function) {
    std::vector<Instruction *> all;
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal<llvm::Function *>(&function))
      llvm::append_range(all, llvm::make_pointer_range(*block));
    for (Instruction *each : all) // while their operands still have the types that say what they are
      note_addresses(*each);
    define_parameters(function);
    for (Instruction *each : all)
      change(*each);
    for (Instruction *each : all)
      if (auto *choice = llvm::dyn_cast<llvm::PHINode>(each))
        finish_choice(*choice);
    for (Instruction *each : needless_)
      each->dropAllReferences();
    for (Instruction *each : needless_)
      each->eraseFromParent();
    for (auto &[access, addresses] : llvm::reverse(accesses_)) // splitting a block moves all that follows
      finish_access(*access, addresses, target_);
    if (target_.has_tags)
      replace_signature(function);
  }

private:
  /// A pointer in the form for its row, and in the wide form if it was made in that.
  struct versions {
    formed own;
    llvm::Value *as_wide = nullptr;
    llvm::Type *written = nullptr; ///< the type that it had
  };

  form form_of(const llvm::Value &pointer) const { return target_.for_value(rows_.lookup(&pointer)); }
  bool is_pointer(const llvm::Value &old) const { return rows_.contains(&old); }

  llvm::Value *in_form(llvm::IRBuilderBase &builder, llvm::Value &old, form as) const {
    if (auto *value = llvm::dyn_cast<llvm::Constant>(&old))
      return target_.convert(builder, fixed_.pointer(*value), as);
    const versions known = pointers_.at(&old);
    return as == wide && known.as_wide != nullptr ? known.as_wide : target_.convert(builder, known.own, as);
  }

  /// An operand that is only passed on: as memory holds it with tags, and as it was without.
  llvm::Value *as_data(llvm::IRBuilderBase &builder, llvm::Value &old) const {
    if (auto *value = llvm::dyn_cast<llvm::Constant>(&old))
      return fixed_.stored(*value);
    if (!is_pointer(old))
      return &old;
    llvm::Value *pointer = in_form(builder, old, wide);
    if (target_.has_tags)
      return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
    return builder.CreateAddrSpaceCast(pointer, pointers_.at(&old).written);
  }

  void note_addresses(Instruction &access) {
    const auto note = [&](const llvm::Use &address, bool is_written) {
      row found = rows_.lookup(address.get());
      if (target_.has_tags) {
        found.spaces &= is_written ? ~constant : all_spaces;
        found.spaces = found.spaces == 0 ? global : found.spaces;
      }
      const bool stays_wide = !target_.has_tags && target_.for_access(found) == wide;
      accesses_[&access].push_back({address.getOperandNo(), stays_wide ? all_spaces : target_.distinct(found.spaces)});
    };
    auto *call = llvm::dyn_cast<llvm::CallBase>(&access);
    if (call == nullptr || llvm::isa<llvm::MemIntrinsic>(call)) {
      for (const ir::access &each : ir::accesses_of(access))
        note(*each.address, each.writes);
    } else if (target_.has_tags && !is_test(*call)) {
      accesses_[call];
      for (const llvm::Use &argument : call->args())
        if (is_pointer(*argument) && !(is_pointer(*call) && call->getIntrinsicID() != llvm::Intrinsic::not_intrinsic))
          note(argument, false);
    }
  }

  /// `made` is what the target gives for `old`, which is converted at once.
  void define(llvm::IRBuilderBase &builder, llvm::Value &old, const formed &made, llvm::Type *written) {
    const form as = form_of(old);
    llvm::Value *converted = target_.convert(builder, made, as);
    const bool is_wide = made.value->getType() == target_.type_of(wide) && (!target_.has_tags || made.as == wide);
    pointers_[&old] = {{converted, as}, is_wide ? made.value : nullptr, written};
  }

  void define_parameters(llvm::Function &function) {
    llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (llvm::Argument &formal : function.args()) {
      llvm::Type *written = formal.getType();
      const form as = is_pointer(formal) ? form_of(formal) : wide;
      if (target_.has_tags)
        formal.mutateType(is_pointer(formal) ? target_.type_of(as) : target_.stored(written));
      if (is_pointer(formal))
        define(builder, formal, {&formal, as}, written);
    }
  }

  void replace_signature(llvm::Function &old) const {
    llvm::SmallVector<llvm::Type *> types;
    for (llvm::Argument &formal : old.args()) {
      types.push_back(formal.getType());
      if (formal.hasByValAttr())
        formal.addAttr(llvm::Attribute::getWithByValType(old.getContext(), target_.stored(formal.getParamByValType())));
    }
    if (llvm::equal(types, old.getFunctionType()->params()))
      return;
    auto *made = llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false), old.getLinkage());
    old.getParent()->getFunctionList().insert(old.getIterator(), made);
    made->takeName(&old);
    made->copyAttributesFrom(&old);
    made->copyMetadata(&old, 0);
    made->splice(made->end(), &old);
    for (auto [before, after] : llvm::zip_equal(old.args(), made->args())) {
      after.takeName(&before);
      before.replaceAllUsesWith(&after);
    }
    old.replaceAllUsesWith(made);
    old.eraseFromParent();
  }

  /// Address arithmetic and choices work in the form of their result.
  void change_carrier(Instruction &carrier) {
    const form as = form_of(carrier);
    llvm::IRBuilder<> builder(&carrier);
    if (!llvm::isa<llvm::PHINode>(carrier))
      for (llvm::Use &operand : carrier.operands())
        operand.set(is_pointer(*operand) ? in_form(builder, *operand, as) : as_data(builder, *operand));
    pointers_[&carrier] = {{&carrier, as}, nullptr, carrier.getType()};
    carrier.mutateType(target_.type_of(as));
    if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(&carrier)) {
      step->setSourceElementType(target_.stored(step->getSourceElementType()));
      step->setResultElementType(target_.stored(step->getResultElementType()));
      if (target_.has_tags && as == wide)
        step->setNoWrapFlags({});
    }
  }

  void finish_choice(llvm::PHINode &choice) {
    llvm::SmallDenseMap<llvm::BasicBlock *, llvm::Value *> from; // a block that comes twice must give one value
    for (llvm::Use &operand : choice.incoming_values()) {
      llvm::BasicBlock *block = choice.getIncomingBlock(operand);
      llvm::IRBuilder<> builder(block->getTerminator());
      llvm::Value *&value = from[block];
      if (value == nullptr)
        value = is_pointer(choice) ? in_form(builder, *operand, form_of(choice)) : as_data(builder, *operand);
      operand.set(value);
    }
  }

  llvm::Value *new_operand(llvm::IRBuilderBase &builder, Instruction &user, llvm::Use &operand) const {
    llvm::Value &old = *operand;
    if (!is_pointer(old))
      return llvm::isa<llvm::Function>(old) ? &old : as_data(builder, old);
    if (user.isLifetimeStartOrEnd() && !llvm::isa<llvm::Constant>(old))
      return &old;
    if (const auto access = accesses_.find(&user); access != accesses_.end())
      for (const auto [index, spaces] : access->second)
        if (index == operand.getOperandNo())
          return in_form(builder, old, std::has_single_bit(spaces) ? form(static_cast<space>(spaces)) : wide);
    const bool takes_pointer = llvm::isa<llvm::PtrToIntInst, llvm::PtrToAddrInst, llvm::CallBase>(user);
    return target_.has_tags && takes_pointer ? in_form(builder, old, wide) : as_data(builder, old);
  }

  void change_comparison(llvm::ICmpInst &comparison) const {
    llvm::IRBuilder<> builder(&comparison);
    const auto fits = [&](form as) {
      return llvm::all_of(comparison.operands(), [&](const llvm::Use &side) {
        return form_of(*side) == as || (as == global && llvm::isa<llvm::ConstantPointerNull>(side));
      });
    };
    const form first = form_of(*comparison.getOperand(0));
    const form as = fits(first) ? first : wide;
    for (llvm::Use &side : comparison.operands())
      side.set(in_form(builder, *side, as));
  }

  /// The result of an instruction that takes a pointer from memory, from an integer or from a call.
  void change_result(Instruction &maker) {
    llvm::Type *written = maker.getType();
    auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&maker);
    const bool stays_pointer = is_pointer(maker) && llvm::isa<llvm::IntToPtrInst, llvm::CallBase>(maker);
    if (variable != nullptr)
      variable->setAllocatedType(target_.stored(variable->getAllocatedType()));
    else if (target_.has_tags && !written->isVoidTy())
      maker.mutateType(stays_pointer ? target_.type_of(wide) : target_.stored(written));
    if (!is_pointer(maker))
      return;
    llvm::BasicBlock &block = *maker.getParent();
    llvm::IRBuilder<> builder(&block, *maker.getInsertionPointAfterDef());
    llvm::Value *made = &maker;
    if (!maker.getType()->isPointerTy()) {
      maker.dropUnknownNonDebugMetadata(); // what it says of a pointer cannot be said of an integer
      made = builder.CreateIntToPtr(made, target_.type_of(wide));
    }
    define(builder, maker, {made, variable != nullptr ? form(own) : wide}, written);
  }

  void change(Instruction &each) {
    llvm::IRBuilder<> builder(&each);
    if (is_pointer(each) && llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(each))
      return change_carrier(each);
    if (is_pointer(each) && llvm::isa<llvm::AddrSpaceCastInst, llvm::BitCastInst>(each)) {
      const form as = form_of(each);
      const formed made{in_form(builder, *each.getOperand(0), as), as};
      pointers_[&each] = {made, nullptr, each.getType()};
      return needless_.push_back(&each);
    }
    if (auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&each); comparison && is_pointer(*each.getOperand(0)))
      return change_comparison(*comparison);
    if (target_.has_tags && is_test(each)) {
      llvm::Value &pointer = *each.getOperand(0);
      each.replaceAllUsesWith(test_tag(builder, in_form(builder, pointer, wide), target_.distinct(all_spaces),
                                       spaces_asked_by(llvm::cast<llvm::CallBase>(each))));
      return needless_.push_back(&each);
    }
    if (!llvm::isa<llvm::PHINode>(each))
      for (llvm::Use &operand : each.operands())
        operand.set(new_operand(builder, each, operand));
    change_result(each);
  }

  const row_table &rows_;
  const forms &target_;
  const constants &fixed_;
  llvm::DenseMap<const llvm::Value *, versions> pointers_;
  llvm::MapVector<Instruction *, llvm::SmallVector<address_operand, 2>> accesses_;
  std::vector<Instruction *> needless_;
};

} // namespace

void retype(llvm::Function &function, const row_table &rows, const forms &target, const constants &fixed) {
  retyper(rows, target, fixed).run(function);
}

} // namespace sheath::spaces
