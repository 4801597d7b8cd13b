// A record's accesses: whole vectors where the lanes' records follow each other, and else one short load for each lane.
#include "codegen/cpu/vector/gang.hpp"
#include "codegen/cpu/vector/records.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace sheath::codegen::cpu {
namespace {

using values = gang::values;

class record_access {
public:
  record_access(gang &lanes, const record &whole)
      : lanes_(lanes), record_(whole), address_(llvm::getLoadStorePointerOperand(whole.place)),
        element_(llvm::getLoadStoreType(whole.place)), type_(lanes.widen(element_)),
        size_(element_->getScalarSizeInBits() / 8), width_(lanes.how.width),
        step_(lanes.shapes_of.step_of(*whole.place).value_or(0)),
        alignment_(std::min(llvm::getLoadStoreAlignment(whole.place), llvm::Align(size_))) {}

  /// A vector for each field.
  values load() {
    const auto one_by_one = [&] {
      return llvm::map_to_vector<4>(record_.fields, [&](const auto &field) { return gather_field(field.first); });
    };
    if (!lanes_.shapes_of.is_scattered(*record_.place))
      return lanes_.either_of(can_move_vectors(), [&] { return wanted(separate(load_vectors())); }, one_by_one);
    const std::int64_t count = chunk_bytes / size_;
    // The rest of an aligned chunk lies on the same page.
    const bool can_read_chunk =
        record_.length() == count || llvm::getLoadStoreAlignment(record_.fields.begin()->second) >= chunk_bytes;
    llvm::Value *usual = lanes_.all(lanes_.mask);
    if (!lanes_.shapes_of.of(address_).is_varying())
      usual = lanes_.CreateAnd(usual, lanes_.guard(address_));
    return lanes_.either_of(
        can_read_chunk ? usual : lanes_.getFalse(), [&] { return wanted(load_chunks(count)); }, one_by_one);
  }

  void store() {
    const auto together = [&] {
      const values parts = interleave();
      return move_vectors(
          [&](int part) { return lanes_.CreateAlignedStore(parts[part], address_of_part(part), alignment_); },
          [&](int part) {
            return lanes_.CreateMaskedStore(parts[part], address_of_part(part), alignment_, mask_of_part(part));
          });
    };
    lanes_.either_of(can_move_vectors(), together, [&] {
      return llvm::map_to_vector<4>(record_.fields,
                                    [&](const auto &field) { return for_each_lane(lanes_, *field.second); });
    });
  }

private:
  bool is_whole() const { return std::ssize(record_.fields) == step_; }
  bool can_mask() const { return lanes_.has_quick_masks() || (size_ >= 4 && llvm::isa<llvm::LoadInst>(record_.place)); }

  llvm::Value *can_move_vectors() {
    if (can_mask())
      return lanes_.guard(address_);
    return is_whole() ? lanes_.CreateAnd(lanes_.guard(address_), lanes_.all(lanes_.mask)) : lanes_.getFalse();
  }

  llvm::Value *at(llvm::Value *from, std::int64_t index) {
    return lanes_.CreateGEP(element_, from, lanes_.getInt64(index));
  }
  llvm::Value *address_of_part(int part) { return at(lanes_.base(address_), record_.first() + part * width_); }

  /// The elements of one vector that are fields of active lanes.
  llvm::Value *mask_of_part(int part) {
    llvm::SmallVector<int> picks;
    for (const std::int64_t index : llvm::seq(part * width_, (part + 1) * width_))
      picks.push_back(record_.fields.contains(record_.first() + index % step_) ? index / step_ : width_);
    return lanes_.CreateShuffleVector(lanes_.mask, llvm::Constant::getNullValue(lanes_.mask->getType()), picks);
  }

  values move_vectors(llvm::function_ref<llvm::Value *(int)> plain, llvm::function_ref<llvm::Value *(int)> masked) {
    const auto parts = llvm::seq<int>(step_);
    return lanes_.either_of(
        is_whole() && can_mask() ? lanes_.all(lanes_.mask) : lanes_.getInt1(is_whole()),
        [&] { return llvm::map_to_vector<4>(parts, plain); }, [&] { return llvm::map_to_vector<4>(parts, masked); });
  }

  values load_vectors() {
    return move_vectors([&](int part) { return lanes_.CreateAlignedLoad(type_, address_of_part(part), alignment_); },
                        [&](int part) {
                          return lanes_.CreateMaskedLoad(type_, address_of_part(part), alignment_, mask_of_part(part));
                        });
  }

  /// From vectors in the order of memory to one for each element of a record.
  values separate(const values &parts) {
    const auto pick = [&](llvm::ArrayRef<llvm::Value *> from, unsigned first) {
      return lanes_.CreateShuffleVector(llvm::concatenateVectors(lanes_, from),
                                        llvm::createStrideMask(first, from.size(), width_));
    };
    if (step_ != 4)
      return llvm::map_to_vector<4>(llvm::seq<int>(step_), [&](int field) { return pick(parts, field); });
    const values even{pick({parts[0], parts[1]}, 0), pick({parts[2], parts[3]}, 0)};
    const values odd{pick({parts[0], parts[1]}, 1), pick({parts[2], parts[3]}, 1)};
    return {pick(even, 0), pick(odd, 0), pick(even, 1), pick(odd, 1)};
  }

  values interleave() {
    values fields(step_, llvm::PoisonValue::get(type_));
    for (const auto [distance, store] : record_.fields)
      fields[distance - record_.first()] = lanes_.CreateBitCast(lanes_.vector(store->getOperand(0)), type_);
    llvm::Value *all = llvm::concatenateVectors(lanes_, fields);
    const llvm::SmallVector<int, 16> picks = llvm::createInterleaveMask(width_, step_);
    return llvm::map_to_vector<4>(llvm::seq<int>(step_), [&](int part) {
      return lanes_.CreateShuffleVector(all, llvm::ArrayRef(picks).slice(part * width_, width_));
    });
  }

  values wanted(const values &elements) {
    return llvm::map_to_vector<4>(record_.fields,
                                  [&](const auto &field) { return elements[field.first - record_.first()]; });
  }

  /// A field's own address may be worked out only later in the block.
  llvm::Value *gather_field(std::int64_t distance) {
    return gather(lanes_, element_, at(lanes_.vector(address_), distance), alignment_);
  }

  /// Uniform offsets are added last, so that what a loop does not change can leave it.
  llvm::Value *address_in_lane(llvm::Value *address, unsigned lane) {
    const shape known = lanes_.shapes_of.of(address);
    if (!known.is_varying() && address == address_)
      return lanes_.CreatePtrAdd(lanes_.base(address), lanes_.getInt64(known.stride * lane));
    auto *offset = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
    if (offset == nullptr ||
        !llvm::all_of(offset->indices(), [&](llvm::Value *index) { return lanes_.is_uniform(index); }))
      return lanes_.CreateExtractElement(lanes_.vector(address), lane);
    return lanes_.CreateGEP(
        offset->getSourceElementType(), address_in_lane(offset->getPointerOperand(), lane),
        llvm::map_to_vector(offset->indices(), [&](llvm::Value *index) { return lanes_.base(index); }));
  }

  /// Puts the chunks of `count` neighbouring lanes at one place of `count` vectors, and transposes each such square.
  values load_chunks(std::int64_t count) {
    llvm::Type *chunk = llvm::FixedVectorType::get(element_, count);
    values rows;
    for (const std::int64_t row : llvm::seq(count)) {
      values chunks;
      for (std::int64_t lane = row; lane < width_; lane += count)
        chunks.push_back(
            lanes_.CreateAlignedLoad(chunk, at(address_in_lane(address_, lane), record_.first()), alignment_));
      rows.push_back(llvm::concatenateVectors(lanes_, chunks));
    }
    for (std::int64_t done = 1; done < count; done *= 2)
      rows = llvm::map_to_vector<4>(llvm::seq(count), [&](std::int64_t row) {
        llvm::SmallVector<int> picks;
        for (const std::int64_t index : llvm::seq(width_))
          picks.push_back(index / count * count + row % 2 * count / 2 + index % count / 2 + index % 2 * width_);
        return lanes_.CreateShuffleVector(rows[row / 2], rows[row / 2 + count / 2], picks);
      });
    return rows;
  }

  gang &lanes_;
  const record &record_;
  llvm::Value *address_;
  llvm::Type *element_;
  llvm::Type *type_;
  std::int64_t size_;
  std::int64_t width_;
  std::int64_t step_;
  llvm::Align alignment_;
};

} // namespace

void widen_record(gang &lanes, const record &whole) {
  if (llvm::isa<llvm::StoreInst>(whole.place))
    return record_access(lanes, whole).store();
  const values loaded = record_access(lanes, whole).load();
  for (const auto [load, vector] : llvm::zip_equal(llvm::make_second_range(whole.fields), loaded))
    lanes.define(load, {.vector = lanes.CreateBitCast(vector, lanes.widen(load->getType()))});
}

} // namespace sheath::codegen::cpu
