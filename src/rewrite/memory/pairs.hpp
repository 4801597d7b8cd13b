// A device object and the bytes of the host's that it mirrors, and whether the two can be one.
#pragma once

#include "rewrite/memory/editor.hpp"

namespace sheath::rewrite::memory {

/// What every allocation by CUDA is aligned to.
inline constexpr std::int64_t cuda_alignment = 256;

/// How the host's object comes to be in memory that kernels can use.
enum class sharing {
  as_it_is,   ///< it is pinned already
  moved,      ///< its allocation or declaration is changed
  registered, ///< it is pinned where it is, for as long as the device object exists
};

struct pair {
  const step *allocation = nullptr; ///< of the device object
  host::region on_host{};
  std::vector<const step *> copies{}; ///< between the two, which would be dropped
  sharing how = sharing::moved;
  std::string address{}; ///< the host's bytes, as they are written at the allocation

  [[nodiscard]] const object &device() const { return made_by(*allocation); }
  [[nodiscard]] const host::target &place() const { return on_host.start.targets.front(); }
};

struct pairing {
  std::vector<pair> merged{};
  llvm::DenseMap<const step *, std::string> kept{}; ///< why copies between other pairs stay
};

/// Pairs that can be merged all together, with every edit that they need possible. None has a device object of `barred`.
pairing find_pairs(const survey &program, bool unified, const llvm::DenseMap<const object *, std::string> &barred);

/// Why the two need values of their own at some time. Empty if they never do.
std::string why_incoherent(const survey &program, const pair &candidate);

/// Whether a host object can be moved into shared memory. If so and `edits` is not null, it is.
bool move_to_shared(const survey &program, const pair &merged, bool unified, editor *edits);

/// The memory models `zero-copy` and `unified`. Returns the copies that it has listed in a note.
llvm::DenseSet<const step *> merge_pairs(const survey &program, bool unified, editor &edits);

/// Moves up the host objects that are made after their device objects, where nothing in between depends on that.
/// Says whether there was any.
bool make_host_objects_first(const survey &program, editor &edits);

} // namespace sheath::rewrite::memory
