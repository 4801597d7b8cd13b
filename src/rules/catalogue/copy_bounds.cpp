// Every copy and fill lies inside its source and its target.
#include "rules/catalogue.hpp"
#include "rules/model/ranges.hpp"

namespace sheath::rules {

void check_copy_bounds(const subject &program, findings &out) {
  range_checker ranges(program, out);
  for (const step *each : program.steps) {
    const bool is_command = each->kind == action::copy || each->kind == action::fill;
    const bool is_hosts = (each->kind == action::read || each->kind == action::write) && is_bulk(*each);
    for (const host::region *bytes : {&each->to, &each->from})
      if ((is_command && !bytes->start.is_null()) || (is_hosts && is_shared_with_device(*bytes)))
        ranges.check(*each, *bytes, each->kind == action::fill ? "fill" : "copy",
                     is_command && subject::is_sycl(*each));
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
