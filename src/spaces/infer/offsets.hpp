// Where in its object a pointer may point. This is what keeps the pointers of one struct apart.
#pragma once

#include <llvm/IR/Operator.h>

namespace sheath::spaces {

/// The bytes of a pointer, and of the integers that can hold one.
inline constexpr std::int64_t word = 8;

/// `phase` plus any multiple of `stride`, from `begin` up to `end`. With no stride it is one exact offset.
struct offsets {
  static constexpr std::int64_t far = std::int64_t{1} << 48;

  std::int64_t phase = 0, stride = 0;
  std::int64_t begin = -far, end = far; ///< the array that an index chose from, which arithmetic does not leave

  static offsets any() { return {.stride = 1}; }
  bool is_exact() const { return stride == 0; }
  auto operator<=>(const offsets &) const = default;
};

/// Where `step` leads from `start`.
offsets operator+(const offsets &start, const offsets &step);

/// Offsets that include both.
offsets join(const offsets &a, const offsets &b);

/// The step that an address computation takes.
offsets offsets_of(const llvm::GEPOperator &step, const llvm::DataLayout &layout);

/// What an access touches.
struct extent {
  offsets at{};
  std::int64_t bytes = word;

  bool operator==(const extent &) const = default;
};

bool may_overlap(const extent &a, const extent &b);

/// Whether both are words, which are the same word wherever they overlap.
bool are_aligned_words(const extent &a, const extent &b);

} // namespace sheath::spaces
