// What the host program has left in a buffer by the time of a launch. No proof rests on this: it only tells which
// witnesses the program can reach.
#pragma once

#include "host/program.hpp"
#include "verify/launch.hpp"

namespace sheath::verify {

class host_contents {
public:
  explicit host_contents(const host::program &model);

  [[nodiscard]] filling before(const host::step &at, const host::pointer &address, unsigned copies = 0) const;

private:
  [[nodiscard]] filling before(const host::step &at, const host::object &buffer, unsigned copies) const;

  /// The steps that allocate each object, that may write it, and at which the host reads it, in order.
  llvm::DenseMap<const host::object *, std::vector<const host::step *>> uses_;
};

} // namespace sheath::verify
