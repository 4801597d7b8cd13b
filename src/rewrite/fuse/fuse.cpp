#include "rewrite/fuse/fuse.hpp"

#include "rewrite/fuse/allocations.hpp"
#include "rewrite/fuse/plan.hpp"
#include "rewrite/fuse/writer.hpp"

namespace sheath::rewrite::fuse {

void fuse_launches(optimise::survey &program, changes &wanted) {
  knowledge known(program);
  std::vector<block> blocks = find_blocks(known, wanted.findings);
  if (blocks.empty())
    return;
  program.kernels(); // which may show that more objects are exposed

  std::vector<const run *> fused;
  for (block &code : blocks) {
    plan_runs(known, code, wanted.findings);
    for (const slot &each : code.slots)
      if (each.launches.size() > 1)
        fused.push_back(&each.launches);
  }
  const std::vector<intermediate> intermediates = find_intermediates(known, fused, wanted);
  remove_allocations(known, intermediates, wanted);
  for (const block &code : blocks)
    write_block(known, code, intermediates, wanted.edits);
}

} // namespace sheath::rewrite::fuse
