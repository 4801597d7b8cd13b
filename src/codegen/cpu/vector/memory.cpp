// Loads and stores: one vector access where the addresses are neighbours, and gathers or a loop where they are not.
#include "codegen/cpu/target.hpp"
#include "codegen/cpu/vector/streaming.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace sheath::codegen::cpu {
namespace {

class access {
public:
  access(gang &lanes, llvm::Instruction &instruction)
      : lanes_(lanes), instruction_(instruction), address_(llvm::getLoadStorePointerOperand(&instruction)),
        element_(llvm::getLoadStoreType(&instruction)), type_(lanes.widen(element_)),
        alignment_(llvm::getLoadStoreAlignment(&instruction)),
        bits_(instruction.getDataLayout().getTypeSizeInBits(element_)), width_(lanes.how.width),
        step_(lanes.shapes_of.step_of(instruction)) {
    if (is_plain(instruction))
      vector_alignment_ = std::min(alignment_, llvm::Align(bits_ / 8));
  }

  llvm::Value *load() {
    const auto otherwise = [&] { return load_scattered(); };
    if (step_ == 0)
      return lanes_.either(guard(), [&] { return lanes_.splat(lanes_.on_bases(instruction_)); }, otherwise);
    const auto masked = [&] {
      return lanes_.either(
          masked_guard(), [&] { return lanes_.CreateMaskedLoad(type_, at(0), vector_alignment_, lanes_.mask); },
          otherwise);
    };
    if (step_ == -1 || (step_ >= (lanes_.has_quick_masks() ? 2 : 1) && step_ <= widest_interleaving))
      return lanes_.either(guard_and_all_lanes(), [&] { return load_whole(); }, masked);
    return masked();
  }

  llvm::Value *store(llvm::Value *value) {
    const std::int64_t register_bytes = register_bits(lanes_.how.level) / 8;
    if (step_ != 1 || !instruction_.hasMetadata(llvm::LLVMContext::MD_nontemporal) ||
        bits_ / 8 * width_ < register_bytes)
      return store_in_cache(value);
    llvm::Value *is_aligned =
        lanes_.CreateIsNull(lanes_.CreateAnd(lanes_.CreatePtrToInt(at(0), lanes_.getInt64Ty()), register_bytes - 1));
    llvm::Value *streams = lanes_.CreateAnd(is_worth_streaming(lanes_, bits_ / 8), lanes_.CreateFreeze(is_aligned));
    const auto stream = [&] {
      llvm::StoreInst *made = lanes_.CreateAlignedStore(lanes_.vector(value), at(0), llvm::Align(register_bytes));
      made->copyMetadata(instruction_, llvm::LLVMContext::MD_nontemporal);
      return made;
    };
    return lanes_.either(
        lanes_.CreateNot(lanes_.CreateAnd(streams, guard_and_all_lanes())), [&] { return store_in_cache(value); },
        stream);
  }

private:
  llvm::Value *store_in_cache(llvm::Value *value) {
    const auto scatter = [&] { return for_each_lane(lanes_, instruction_); };
    if (step_ == 0)
      return lanes_.either(guard(), [&] { return store_last_lane(value); }, scatter);
    const auto masked = [&] {
      return lanes_.either(
          masked_guard(),
          [&] { return lanes_.CreateMaskedStore(lanes_.vector(value), at(0), vector_alignment_, lanes_.mask); },
          scatter);
    };
    if (step_ == -1 || (lanes_.has_quick_masks() ? step_ > 1 && step_ <= widest_interleaving : step_ == 1))
      return lanes_.either(guard_and_all_lanes(), [&] { return store_whole(lanes_.vector(value)); }, masked);
    return masked();
  }

  llvm::Value *masked_guard() {
    return step_ == 1 && (bits_ >= 32 || lanes_.has_quick_masks()) ? guard() : lanes_.getFalse();
  }
  llvm::Value *guard() { return lanes_.guard(address_); }
  llvm::Value *guard_and_all_lanes() { return lanes_.CreateAnd(guard(), lanes_.all(lanes_.mask)); }
  llvm::Value *at(std::int64_t index) {
    return lanes_.CreateGEP(element_, lanes_.base(address_), lanes_.getInt64(index));
  }
  llvm::Value *vector_at(std::int64_t index) { return lanes_.CreateAlignedLoad(type_, at(index), vector_alignment_); }

  /// Reads the gaps between the lanes' elements too, but nothing before the first or after the last.
  llvm::Value *load_whole() {
    if (step_ == -1)
      return lanes_.CreateVectorReverse(vector_at(1 - width_));
    const std::int64_t step = *step_;
    const std::int64_t last_part = (step - 1) * width_;
    const std::int64_t overhang = step - 1;
    llvm::SmallVector<llvm::Value *> parts;
    for (std::int64_t first = 0; first <= last_part; first += width_)
      parts.push_back(vector_at(first == last_part ? first - overhang : first));
    llvm::SmallVector<int> picks;
    for (std::int64_t index = 0; index < step * width_; index += step)
      picks.push_back(index < last_part ? index : index + overhang);
    return step == 1 ? parts.front() : lanes_.CreateShuffleVector(llvm::concatenateVectors(lanes_, parts), picks);
  }

  /// Not `extractelement` with a variable, which reads outside the stack if it is hoisted to where no lane is active.
  llvm::Value *store_last_lane(llvm::Value *value) {
    llvm::Value *active = lanes_.bits(lanes_.mask);
    llvm::Value *idle = lanes_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, active, lanes_.getTrue());
    llvm::Value *last = lanes_.CreateBitCast(lanes_.CreateLShr(lanes_.getInt(llvm::APInt::getSignMask(width_)), idle),
                                             lanes_.mask->getType());
    llvm::Value *words = lanes_.CreateBitOrPointerCast(lanes_.vector(value), lanes_.widen(lanes_.getIntNTy(bits_)));
    llvm::Value *word =
        lanes_.CreateOrReduce(lanes_.CreateSelect(last, words, llvm::Constant::getNullValue(words->getType())));
    return lanes_.CreateAlignedStore(lanes_.CreateBitOrPointerCast(word, element_), at(0), alignment_);
  }

  llvm::Value *store_whole(llvm::Value *vector) {
    if (step_ == -1)
      return lanes_.CreateAlignedStore(lanes_.CreateVectorReverse(vector), at(1 - width_), vector_alignment_);
    if (step_ == 1)
      return lanes_.CreateAlignedStore(vector, at(0), vector_alignment_);
    llvm::Value *last = nullptr;
    for (std::int64_t first = 0; first < *step_ * width_; first += width_) {
      llvm::SmallVector<int> picks;
      llvm::SmallVector<llvm::Constant *> written;
      for (std::int64_t index = first; index < first + width_; ++index) {
        picks.push_back(index % *step_ == 0 ? index / *step_ : llvm::PoisonMaskElem);
        written.push_back(lanes_.getInt1(index % *step_ == 0));
      }
      last = lanes_.CreateMaskedStore(lanes_.CreateShuffleVector(vector, picks), at(first), vector_alignment_,
                                      llvm::ConstantVector::get(written));
    }
    return last;
  }

  llvm::Value *load_scattered() {
    if (!is_plain(instruction_) || (bits_ < 32 && alignment_.value() * 8 < static_cast<std::uint64_t>(bits_)))
      return for_each_lane(lanes_, instruction_);
    return gather(lanes_, element_, lanes_.vector(address_), vector_alignment_);
  }

  gang &lanes_;
  llvm::Instruction &instruction_;
  llvm::Value *address_;
  llvm::Type *element_;
  llvm::Type *type_;
  llvm::Align alignment_;
  llvm::Align vector_alignment_;
  std::int64_t bits_;
  std::int64_t width_;
  std::optional<std::int64_t> step_; ///< from lane to lane, in elements
};

} // namespace

llvm::Value *gather(gang &lanes, llvm::Type *element, llvm::Value *addresses, llvm::Align alignment) {
  const unsigned bits = lanes.module.getDataLayout().getTypeSizeInBits(element);
  if (bits >= 32)
    return lanes.CreateMaskedGather(lanes.widen(element), addresses, alignment, lanes.mask);

  // There are no gathers of less than a word. The aligned word that holds an element lies on the same page.
  llvm::Type *words = lanes.widen(lanes.getInt32Ty());
  llvm::Value *numbers = lanes.CreatePtrToInt(addresses, lanes.widen(lanes.getInt64Ty()));
  llvm::Value *aligned = lanes.CreateIntToPtr(lanes.CreateAnd(numbers, ~std::uint64_t{3}), addresses->getType());
  llvm::Value *loaded = lanes.CreateMaskedGather(words, aligned, llvm::Align(4), lanes.mask);
  llvm::Value *shifts = lanes.CreateShl(lanes.CreateAnd(lanes.CreateTrunc(numbers, words), 3), 3);
  return lanes.CreateBitCast(lanes.CreateTrunc(lanes.CreateLShr(loaded, shifts), words->getWithNewBitWidth(bits)),
                             lanes.widen(element));
}

llvm::Value *widen_load(gang &lanes, llvm::LoadInst &load) { return access(lanes, load).load(); }

llvm::Value *widen_store(gang &lanes, llvm::StoreInst &store) {
  return access(lanes, store).store(store.getValueOperand());
}

} // namespace sheath::codegen::cpu
