// The host never reads or writes through a pointer to device memory.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_host_access(const subject &program, findings &out) {
  for (const step *each : program.steps) {
    if (each->kind != action::read && each->kind != action::write)
      continue;
    const host::pointer &address = (each->kind == action::read ? each->from : each->to).start;
    const auto is_on_device = [](const host::target &place) { return place.base->where == host::space::device; };
    if (const host::target *place = llvm::find_if(address.targets, is_on_device); place != address.targets.end()) {
      const bool is_sure = !address.unknown && llvm::all_of(address.targets, is_on_device);
      out.add(is_sure, program.place_of(*each),
              llvm::Twine("the host ") + (is_sure ? "" : "may ") + (each->kind == action::read ? "read" : "write") +
                  (is_sure ? "s " : " ") + quoted_name(*place) +
                  ", which is in device memory; copy it, or allocate it as host or shared memory");
    }
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
