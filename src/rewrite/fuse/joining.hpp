// Whether launches that follow each other directly may become one.
#pragma once

#include "rewrite/fuse/block.hpp"

namespace sheath::rewrite::fuse {

/// What the text and the host model say against it: the queue, the geometry, the attributes, the size. This is quick.
obstacle mismatch_between(knowledge &known, const run &earlier, const run &later);

/// What the kernels' accesses say against it, where there is no mismatch.
class join_prover {
public:
  explicit join_prover(knowledge &known) : known_(known) {}

  obstacle hazard_between(const run &earlier, const run &later);

private:
  obstacle prove(const launch &earlier, const launch &later);

  knowledge &known_;
  std::map<std::pair<const launch *, const launch *>, obstacle> answers_;
};

} // namespace sheath::rewrite::fuse
