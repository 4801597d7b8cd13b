// Every loop of a kernel has a proved bound.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_loop_bound(const subject &program, findings &out) {
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    for (const verify::conduct &launch : each.conducts)
      for (const verify::loop_limit &loop : launch.loops)
        if (!loop.rounds)
          out.add(!loop.counts, loop.where,
                  llvm::Twine(loop.counts ? "cannot find a bound on this loop"
                                          : "this loop counts nothing, so it has no bound") +
                      "; limit it by a constant or an argument");
  }
  program.add_proofs("verify.not-modelled", out);
}

} // namespace sheath::rules
