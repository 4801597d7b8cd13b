// Every copy and fill lies inside its source and its target.
#include "rules/catalogue.hpp"
#include "rules/model/ranges.hpp"

namespace sheath::rules {
namespace {

/// Neither CUDA nor SYCL says what such a copy does.
bool overlaps_itself(const step &copy) {
  const host::target *to = copy.to.start.only(), *from = copy.from.start.only();
  return to != nullptr && from != nullptr && to->base == from->base && to->offset != from->offset &&
         host::constant_of(to->offset) && host::constant_of(from->offset) && host::constant_of(copy.to.size) &&
         host::constant_of(copy.from.size) && host::may_overlap(copy.to, copy.from);
}

} // namespace

void check_copy_bounds(const subject &program, findings &out) {
  range_checker ranges(program, out);
  for (const step *each : program.steps) {
    const bool is_command = each->kind == action::copy || each->kind == action::fill;
    const bool is_hosts = (each->kind == action::read || each->kind == action::write) && is_bulk(*each);
    for (const host::region *bytes : {&each->to, &each->from})
      if ((is_command && !bytes->start.is_null()) || (is_hosts && is_shared_with_device(*bytes)))
        ranges.check(*each, *bytes, each->kind == action::fill ? "fill" : "copy",
                     is_command && subject::is_sycl(*each));
    if (each->kind == action::copy && overlaps_itself(*each))
      out.violated(program.place_of(*each), "the source and the target of this copy overlap in " +
                                                quoted_name(*each->to.start.only()) + "; copy through another buffer");
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
