// What a contract asks and promises at one launch or one claim, in terms of the versions of buffers.
#pragma once

#include "verify/contract/reading.hpp"
#include "verify/host_logic/parties.hpp"

namespace sheath::host {
struct object;
struct program;
} // namespace sheath::host

namespace sheath::verify::host_logic {

/// What the proofs about one program share.
struct setting {
  explicit setting(const ir::kernel &any);

  world launch;
  frontend::contract::specification lent; ///< each file's takes its place while that file's contracts are read
  contract::logic with{launch, lent};
  values numbers{launch};
  versions memory{with};
  knowledge known{with, numbers, memory};
  llvm::DenseMap<const host::object *, term> lengths; ///< of what a caller passes
  std::vector<object> objects; ///< of all launches so far, since a world tells them apart by their indices
};

class meeting {
public:
  meeting(setting &shared, const host::program &model, const host::step &at, party &of);

  /// The version of a buffer before the step, or after it.
  using contents = llvm::function_ref<const version &(const host::object &, bool is_after)>;
  /// Null if it is about memory that is not followed.
  term formula_of(const contract::stated &clause, contents held);

  contract::promises promises;
  fact given{};     ///< of the numbers
  term has_items{}; ///< whether the geometry has any work-item
  term is_valid{};  ///< whether every device takes that geometry

private:
  void bind(const host::step &at, const ir::kernel &marked);
  void note_object(term address, const argument &passed, llvm::ArrayRef<const host::object *> objects);
  void read_geometry(const host::step &at, const launch &facts, const ir::kernel &marked);
  const host::object *object_of(const region &target) const;

  setting &shared_;
  const host::program &model_;
  contract::call call_;
  llvm::DenseMap<const region *, const host::object *> objects_;
  std::map<std::pair<const region *, bool>, const version *> versions_;
  bool has_geometry_ = true;
};

} // namespace sheath::verify::host_logic
