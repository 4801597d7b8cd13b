#include "spaces/infer/type.hpp"

namespace sheath::spaces {
namespace {

bool has_words(const llvm::Type &written) {
  return written.isAggregateType()
             ? llvm::any_of(written.subtypes(), [](const llvm::Type *each) { return has_words(*each); })
             : is_word(written);
}

void add_pieces(llvm::Type &written, std::int64_t offset, const llvm::DataLayout &layout,
                llvm::SmallVectorImpl<piece> &pieces) {
  if (!written.isAggregateType() || !has_words(written)) {
    if (written.isSized())
      pieces.push_back({offset, static_cast<std::int64_t>(layout.getTypeStoreSize(&written)), is_word(written)});
  } else if (auto *record = llvm::dyn_cast<llvm::StructType>(&written)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      add_pieces(*member, offset + layout.getStructLayout(record)->getElementOffset(index), layout, pieces);
  } else {
    llvm::Type &element = *written.getArrayElementType();
    for (std::uint64_t index = 0; index < written.getArrayNumElements(); ++index)
      add_pieces(element, offset + index * layout.getTypeAllocSize(&element), layout, pieces);
  }
}

} // namespace

bool type::add(const target &more) {
  target *same = llvm::partition_point(targets_, [&](const target &each) { return each.key() < more.key(); });
  if (same == targets_.end() || same->key() != more.key()) {
    targets_.insert(same, more);
    return true;
  }
  const offsets before = std::exchange(same->at, join(same->at, more.at));
  return same->at != before;
}

bool type::add(const type &more) {
  bool has_grown = false;
  for (const target &each : more)
    has_grown |= add(each);
  return has_grown;
}

type type::moved(const offsets &step) const {
  type result = *this;
  for (target &each : result.targets_)
    if (each.object >= object_id::first_named && each.part != role::addend)
      each.at = each.at + step;
  return result;
}

type type::narrowed(unsigned spaces) const {
  if (spaces == all_spaces)
    return *this;
  type result;
  for (target each : targets_) {
    each.within &= spaces;
    if (each.within != 0)
      result.add(each);
  }
  return result;
}

type type::slots(std::uint64_t begin, std::uint64_t end, std::uint64_t to) const {
  type result;
  for (const target &each : targets_)
    if (begin <= each.slot && each.slot < end)
      result.targets_.emplace_back(each).slot = each.slot - begin + to;
  return result;
}

bool is_word(const llvm::Type &written) { return written.isPointerTy() || written.isIntegerTy(64); }

llvm::SmallVector<piece, 2> pieces_of(llvm::Type &written, const llvm::DataLayout &layout) {
  llvm::SmallVector<piece, 2> pieces;
  add_pieces(written, 0, layout, pieces);
  return pieces;
}

} // namespace sheath::spaces
