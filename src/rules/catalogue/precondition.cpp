// What a proof takes for granted is established by the program, or checked by the launch.
#include "ir/builtins.hpp"
#include "rules/catalogue.hpp"
#include "verify/trace/names.hpp"

namespace sheath::rules {

void check_precondition(const subject &program, findings &out) {
  program.add_proofs("verify.precondition", out);
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    for (const report::finding &found : each.proofs->findings)
      if (found.rule == "verify.assumption")
        out.violated(found.where, found.message);
    for (const llvm::Instruction &instruction : llvm::instructions(*each.kernel->function)) {
      const std::optional<ir::builtin> called = ir::builtin_of(instruction);
      if (called == ir::builtin::assumption)
        out.violated(verify::place_of(&instruction, *each.kernel),
                     "the proofs rest on this assumption, which nothing checks; test it, or make it a __requires");
      else if (called == ir::builtin::precondition && (!each.proofs->contract || each.has_other_launches))
        out.undecided(
            verify::place_of(&instruction, *each.kernel),
            "cannot see every launch that must meet this precondition; name the files that launch the kernel");
    }
  }
}

} // namespace sheath::rules
