// OpenCL's asynchronous copies. An event is a number of its own for each place in the trace that makes one.
#include "verify/trace/explorer.hpp"

namespace sheath::verify {

term explorer::start_copy(const llvm::CallBase &call) {
  term_list given;
  for (const llvm::Value *argument : call.args())
    given.push_back(scalar_of(*argument));
  const bool is_new_event = given[6]->is_constant() && given[6]->value == 0;
  const term event = is_new_event ? terms_.constant(++events_made_) : given[6];
  if (probes_ > 0 || how_.only_annotations)
    return event;
  result_.meetings.push_back({now(call), term(), false, given});
  if (is_new_event)
    event_counters_[event] = at_.counters;

  const term count = at_.number(given[2], 64, false);
  for (const unsigned side : {1, 0}) {
    const std::size_t first = result_.accesses.size();
    const term stride = at_.number(given[4 + side], 64, false);
    const bool is_dense = equal(stride, 1)->is_true();
    touch(call, *call.getArgOperand(side), is_dense ? count * given[3] : given[3], side == 0 ? use::write : use::read);
    const term element = is_dense ? terms_.constant(0) : launch_.new_counter({0, count->range.high});
    if (!is_dense)
      result_.counters.push_back(element);
    for (access &each : llvm::drop_begin(result_.accesses, first)) {
      each.copy = result_.copies.size();
      each.offset = each.offset + element * stride * given[3];
      each.guard = each.guard && element < count;
    }
  }
  result_.copies.push_back({now(call), event});
  return event;
}

/// An event that was made in another iteration of a loop looks like this iteration's, so it completes nothing.
void explorer::await_copies(const llvm::CallBase &call) {
  const term event = scalar_of(*call.getArgOperand(0));
  if (probes_ > 0)
    return;
  result_.meetings.push_back({now(call), term(), false, {event}});
  const auto made = event_counters_.find(event);
  if (made == event_counters_.end() || made->second != at_.counters)
    return;
  for (async_copy &copy : result_.copies)
    if (copy.event == event && !copy.completion && launch_.oracle.refutes(copy.guard && !at_.guard)) {
      copy.completion = {at_.counters, result_.accesses.size()};
      copy.last_phase = phase_;
    }
}

} // namespace sheath::verify
