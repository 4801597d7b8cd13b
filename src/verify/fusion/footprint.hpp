// The bytes of the host's objects that a work-item of one launch may touch, with nothing assumed.
#pragma once

#include "verify/host_launches.hpp"
#include "verify/trace/trace.hpp"

namespace sheath::verify {

/// One access to memory that outlasts the launch.
struct touch {
  const host::object *object = nullptr; ///< null where the pointer may point anywhere
  term offset{}, bytes{};
  term length{};  ///< of the object; null if not known
  term guard{};   ///< outside loops, it holds exactly if the access happens
  term context{}; ///< what is known by then
  bool reads = false, writes = false;
  bool is_atomic = false, is_in_loop = false;
};

class footprint {
public:
  footprint(const host::step &launch, const ir::kernel &kernel);

  /// Whether it has a gap, or uses a pointer that may point anywhere.
  bool may_stray() const;

  /// Whether each barrier, shuffle and vote is reached by all of its group or sub-group, or by none of it. If not, the
  /// kernel relies on work-items that have ended, and no code may follow it.
  bool meets_in_full();

  const certain_facts known;
  world launch;
  std::vector<touch> touches{}; ///< in program order
  std::string gap{};            ///< what the kernel has that is not modelled; with one, nothing else here is complete
  bool uses_sub_groups = false;

private:
  trace run_;
};

} // namespace sheath::verify
