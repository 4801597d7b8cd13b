// Every index into device memory is in bounds.
#include "rules/catalogue.hpp"
#include "rules/model/ranges.hpp"

namespace sheath::rules {
namespace {

/// What is not proved is checked as it runs, but for the accesses that no guard can reach.
void leave_to_guards(const examined_kernel &kernel, findings &out) {
  llvm::erase_if(out.all, [&](const findings::entry &each) {
    return each.kernel == kernel.kernel->name && each.found.rule == "verify.bounds" &&
           each.found.level == report::severity::undecided;
  });
  for (const report::location &where : kernel.guards->unguarded)
    if (kernel.proofs->bounds != verify::verdict::proved)
      out.undecided(where, "this access is not proved, and its pointer has no extent to check it against");
}

} // namespace

void check_bounds(const subject &program, findings &out) {
  program.add_proofs("verify.bounds", out);
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    if (each.guards)
      leave_to_guards(each, out);
    for (const std::string &text : each.proofs->assumes)
      if (!each.guards && llvm::StringRef(text).contains(" has at least "))
        out.undecided(each.kernel->where, "the proof of '" + each.kernel->name + "' needs that " + text +
                                              ", which nothing checks; name the file that launches it");
  }
  out.about(nullptr);
  range_checker ranges(program, out);
  for (const step *each : program.steps)
    if (const host::region &bytes = each->kind == action::read ? each->from : each->to;
        (each->kind == action::read || each->kind == action::write) && is_shared_with_device(bytes) && !is_bulk(*each))
      ranges.check(*each, bytes, "access", false);
}

} // namespace sheath::rules
