// The host waits for a command before it touches the memory that the command uses.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"

namespace sheath::rules {

void check_wait(const subject &program, findings &out) {
  const auto describe = [](const clash &each) {
    const char *const deed = each.later->kind == action::read      ? "reads "
                             : each.later->kind == action::write   ? "writes "
                             : each.later->kind == action::unknown ? "runs code that can reach "
                                                                   : "frees ";
    return std::string("the host ") + deed + each.memory + " while a command " + (each.is_sure ? "can" : "may") +
           " still be using it; wait for that command first";
  };
  report_clashes(program, false, describe, out);
}

} // namespace sheath::rules
