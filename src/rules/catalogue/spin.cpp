// No work-item waits for another group, which may not be running.
#include "ir/builtins.hpp"
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_spin(const subject &program, findings &out) {
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    for (const verify::conduct &launch : each.conducts)
      for (const verify::loop_limit &loop : launch.loops)
        if (loop.polls)
          out.violated(loop.where,
                       "this loop waits for another work-item to write global memory, and may wait for ever; "
                       "end the kernel here, and launch a second one");
  }
  program.for_each_instruction(out, [&](const llvm::Instruction &instruction, const report::location &where) {
    if (ir::builtin_of(instruction) == ir::builtin::grid_barrier)
      out.violated(where, "this barrier waits for other groups; end the kernel here, and launch a second one");
  });
  program.add_proofs("verify.not-modelled", out);
}

} // namespace sheath::rules
