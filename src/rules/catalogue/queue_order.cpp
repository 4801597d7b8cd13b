// Commands that use the same memory are ordered, by an in-order queue or by their events.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"

namespace sheath::rules {

void check_queue_order(const subject &program, findings &out) {
  const auto describe = [](const clash &each) {
    return (each.is_sure ? "nothing orders this command" : "cannot tell whether this command is ordered") +
           (" after an earlier one that also uses " + each.memory) + "; use one in-order queue, or depend on its event";
  };
  report_clashes(program, true, describe, out);
}

} // namespace sheath::rules
