// The types of values while they are inferred. A row says less: only the spaces of a type's targets.
#pragma once

#include "spaces/infer/offsets.hpp"
#include "spaces/row.hpp"

namespace sheath::spaces {

/// A thing that a pointer may lead to, among those that one function knows. The first few are the same in all.
enum class object_id : unsigned {
  null,
  number,  ///< an integer that no address went into. As a pointer, it may lead anywhere
  unknown, ///< what an unknown function returns, or an integer made of several addresses
  foreign, ///< a word from global memory or from the host: a global pointer, or one that this kernel let escape
  buffer,  ///< all of global memory
  frame,   ///< the private variables that have escaped from a called function
  first_named,
};

/// What integer arithmetic has done to a row variable. That takes effect once it is known what the variable stands for.
enum class role : std::uint8_t {
  unchanged,
  base,   ///< something was added to it, so null is no longer null
  addend, ///< it was added to something, which is harmless unless it is an address itself
};

struct target {
  object_id object = object_id::null;
  unsigned slot = 0; ///< the offset of the pointer within a value that is a struct or an array
  role part = role::unchanged;
  unsigned within = all_spaces; ///< what a cast or a declared type has narrowed it to
  offsets at{};
  const llvm::Use *site = nullptr; ///< one place where it enters, for messages

  auto key() const { return std::tie(slot, object, part, within); }
};

/// What a pointer, a 64-bit integer or an aggregate of these may lead to. Sorted by `key`, with one target for each.
class type {
public:
  type() = default;
  explicit type(object_id only) : targets_{{only}} {}

  /// Each returns whether the type has grown.
  bool add(const target &more);
  bool add(const type &more);

  const target *begin() const { return targets_.begin(); }
  const target *end() const { return targets_.end(); }
  bool empty() const { return targets_.empty(); }

  type moved(const offsets &step) const;
  type narrowed(unsigned spaces) const;
  /// The slots from `begin` up to `end`, with `begin` renumbered as `to`.
  type slots(std::uint64_t begin, std::uint64_t end, std::uint64_t to = 0) const;

private:
  llvm::SmallVector<target, 1> targets_;
};

/// Whether a value of this type can hold an address: a pointer, or an integer as wide.
bool is_word(const llvm::Type &written);

/// A part of a value that is either one word or has none.
struct piece {
  std::int64_t offset, bytes;
  bool is_word;
};
llvm::SmallVector<piece, 2> pieces_of(llvm::Type &written, const llvm::DataLayout &layout);

} // namespace sheath::spaces
