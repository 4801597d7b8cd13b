// No two work-items use the same bytes without order, one of them writing.
#include "rules/catalogue.hpp"

namespace sheath::rules {
namespace {

/// Whether no two arguments of any launch can point into one object.
bool are_apart(const examined_kernel &kernel) {
  for (const step *launch : llvm::make_first_range(kernel.conduct_of))
    for (const host::argument &one : launch->launch->arguments)
      for (const host::argument &other : launch->launch->arguments)
        if (&one != &other && one.is_pointer && other.is_pointer &&
            (one.address.is_wild() || ((one.address.only() == nullptr || other.address.only() == nullptr) &&
                                       host::may_overlap({one.address}, {other.address}))))
          return false;
  return !kernel.conduct_of.empty() && !kernel.has_other_launches;
}

} // namespace

void check_race(const subject &program, findings &out) {
  program.add_proofs("verify.race", out);
  for (const report::finding &each : program.proofs.findings)
    if (!program.model.has_main) // otherwise a template with no instance is no part of the program
      out.add(each);
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    for (const std::string &text : each.proofs->assumes)
      if (llvm::StringRef(text).ends_with(" do not overlap") && !are_apart(each))
        out.undecided(each.kernel->where, "'" + each.kernel->name + "' is free of races only if " + text +
                                              ", which the host program does not show");
  }
}

} // namespace sheath::rules
