// What is known of the contents of memory at one point of the host program.
#pragma once

#include "host/memory.hpp"

#include <memory>
#include <vector>

namespace sheath::host {

/// A number, or a pointer. An expression that names a place, or that makes a struct, evaluates to its address.
struct value {
  const term *number = nullptr;
  std::optional<pointer> address{};

  bool operator==(const value &) const = default;
};

struct cell {
  std::int64_t size = 0;
  value held{};

  bool operator==(const cell &) const = default;
};

/// The bytes of one object.
struct contents {
  std::map<std::int64_t, cell> cells{}; ///< by offset; they do not overlap
  bool zero = false;                    ///< bytes in no cell are zero; otherwise they are not known
  pointer stray{.maybe_null = true};    ///< the pointers that bytes in no cell may hold
  const term *extent = nullptr;

  /// Forgets the cells that overlap `range`. Their pointers become stray, unless `overwritten` covers them.
  void erase(byte_range range, bool overwritten);

  /// Every pointer that `range` may hold.
  [[nodiscard]] pointer pointers_in(byte_range range) const;

  bool operator==(const contents &) const = default;
};

/// The latest instance of an object, or all of the earlier ones together.
struct instance {
  const object *base = nullptr;
  bool earlier = false;

  bool operator==(const instance &) const = default;
  bool operator<(const instance &other) const {
    return std::pair(base->id, earlier) < std::pair(other.base->id, other.earlier);
  }
};

inline instance instance_of(const target &place) { return {place.base, place.earlier}; }

struct state {
  std::map<instance, std::shared_ptr<contents>> memory{}; ///< contents are shared until they are edited
  std::vector<const term *> path{};                       ///< the conditions under which this point is reached
  bool live = true;                                       ///< false where nothing runs

  /// Null for an object that does not exist here.
  [[nodiscard]] const contents *find(instance which) const;
  contents &edit(instance which);

  /// Makes the latest instance of `base` an earlier one, in every pointer too.
  void retire(const object &base);
};

/// A pointer that may be either.
pointer join(pointer one, const pointer &other);

/// `address`, with no claim about where in each window it points.
pointer anywhere_in(pointer address);

/// Where a number is kept: at an offset, or as the extent.
using slot = std::pair<instance, std::int64_t>;
inline constexpr std::int64_t extent_offset = -1;

/// Says what is known of a number that differs in two states. Either may be null, and so may the result.
using number_merge = llvm::function_ref<const term *(slot where, const term *one, const term *other)>;

/// Merges `other` into `into`. An object that only `other` has keeps the terms that `survives` accepts, as do offsets.
void merge_memory(state &into, const state &other, term_pool &terms, number_merge merge,
                  llvm::function_ref<bool(const term *)> survives);

/// The state after two paths meet.
state join(state one, const state &other, term_pool &terms);

} // namespace sheath::host
