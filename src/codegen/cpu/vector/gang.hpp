// The state of building a gang's code, and the parts that build it for each kind of instruction.
#pragma once

#include "codegen/cpu/vector/shape.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::cpu {

/// What stands for one value of the work-item. An exact value has only a base, and a varying one only a vector.
struct form {
  llvm::Value *base = nullptr;
  llvm::Value *guard = nullptr;
  llvm::Value *vector = nullptr;
  unsigned deferred = 0; ///< if not zero, each use builds the vector, from so many instructions
};

struct record;

/// Whether `value` is a step of integer or address arithmetic that can be repeated anywhere.
bool is_cheap(const llvm::Value &value);

/// Code is only ever built for a place that at least one lane has reached. The other lanes may hold poison.
class gang : public llvm::IRBuilder<> {
public:
  gang(llvm::Function &item, const variant &chosen, const shapes &known)
      : IRBuilder(item.getContext()), how(chosen), shapes_of(known), module(*item.getParent()) {}

  const variant how;
  const shapes &shapes_of;
  llvm::Module &module;
  llvm::Value *mask = nullptr; ///< the lanes that run the current block

  void define(const llvm::Value *value, const form &made) { forms_[value] = made; }
  unsigned deferred(const llvm::Value *value) const { return forms_.lookup(value).deferred; }
  bool is_uniform(const llvm::Value *value) const { return shapes_of.of(value).is_uniform(); }
  llvm::Value *base(llvm::Value *value) const;
  llvm::Value *guard(const llvm::Value *value);
  llvm::Value *vector(llvm::Value *value);
  llvm::Value *base_or_vector(llvm::Value *value) { return is_uniform(value) ? base(value) : vector(value); }

  /// AVX2's masked moves are slow on some processors, so they only serve gangs that need them.
  bool has_quick_masks() const { return how.level == abi::cpu_level::avx512; }

  /// A vector of `type`, or for a structure, one of vectors.
  llvm::Type *widen(llvm::Type *type) const;
  llvm::Value *splat(llvm::Value *scalar) { return CreateVectorSplat(how.width, scalar); }
  llvm::Value *spread(llvm::Value *first, std::int64_t stride);
  /// Cuts a vector into parts of `lanes` each.
  llvm::SmallVector<llvm::Value *> split(llvm::Value *whole, unsigned lanes);

  llvm::Value *bits(llvm::Value *lanes) { return CreateBitCast(lanes, getIntNTy(how.width)); }
  llvm::Value *any(llvm::Value *lanes) { return CreateIsNotNull(bits(lanes)); }
  llvm::Value *all(llvm::Value *lanes) { return CreateIsNull(CreateNot(bits(lanes))); }

  llvm::BasicBlock *new_block(const llvm::Twine &name);

  /// Builds `usual` for when `condition` holds and `rare` for when it does not, and returns the value of the one that ran.
  using code = llvm::function_ref<llvm::Value *()>;
  llvm::Value *either(llvm::Value *condition, code usual, code rare);
  using values = llvm::SmallVector<llvm::Value *, 4>;
  values either_of(llvm::Value *condition, llvm::function_ref<values()> usual, llvm::function_ref<values()> rare);

  /// A copy of `instruction` that works on the bases of its operands.
  llvm::Instruction *on_bases(const llvm::Instruction &instruction);

private:
  llvm::DenseMap<const llvm::Value *, form> forms_;
};

/// The base and guard of an instruction that is strided by derivation from its operands.
form strided_form(gang &lanes, llvm::Instruction &instruction, const derivation &found);

/// The form of a vector that is likely to have `stride`.
form observed_form(gang &lanes, llvm::Value *vector, std::int64_t stride);

/// Each of these builds an instruction for all active lanes, and returns its vector.
llvm::Value *widen_operation(gang &lanes, llvm::Instruction &instruction, const form &strided);
llvm::Value *widen_load(gang &lanes, llvm::LoadInst &load);
llvm::Value *widen_store(gang &lanes, llvm::StoreInst &store);
llvm::Value *widen_update(gang &lanes, llvm::AtomicRMWInst &update);

/// Loads aligned elements of up to 64 bits.
llvm::Value *gather(gang &lanes, llvm::Type *element, llvm::Value *addresses, llvm::Align alignment);

/// Builds all accesses of a record, and defines its loads.
void widen_record(gang &lanes, const record &whole);

/// The scalar result of a vote on `condition`.
llvm::Value *widen_vote(gang &lanes, llvm::Value *condition);

/// The lowest of the active lanes that fail makes the trap's call.
void widen_trap(gang &lanes, llvm::CallInst &trap);

/// The result of a shuffle or a ballot: a scalar if it is uniform.
llvm::Value *widen_collective(gang &lanes, llvm::CallInst &call);

/// One shuffle of 64 bits, if `joining` puts together the halves of such a value that were shuffled alike. Else null.
llvm::Value *widen_long_shuffle(gang &lanes, llvm::Instruction &joining);

/// Null if the C library has no vector form of the function.
llvm::Value *widen_maths(gang &lanes, llvm::CallInst &call);

/// Runs `instruction` for one active lane after another, which is right for any instruction.
llvm::Value *for_each_lane(gang &lanes, llvm::Instruction &instruction);

} // namespace sheath::codegen::cpu
