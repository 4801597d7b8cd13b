// What a work-item does with memory.
#include "verify/run/machine.hpp"

namespace sheath::verify::run {

/// Gives what was read. Past the end of an object, nothing is written and what is read is unknown.
std::optional<value> machine::touch(const access &made, const value &pointer, std::int64_t offset, scalar_type type) {
  constexpr std::int64_t cost = 3;
  const object *whole = pointer.is_unknown ? nullptr : memory_.find(pointer.object);
  if (whole == nullptr) {
    if (!pointer.is_unknown && pointer.object == 0 && !pointer.may_be_unset)
      note({property::bounds, {{races_.agents[made.by].item, made.instruction, made.writes}}});
    return std::nullopt;
  }
  steps_left_ -= cost;
  const agent &self = races_.agents[made.by];
  const address place{pointer.object,
                      whole->shared_by == sharing::launch  ? 0
                      : whole->shared_by == sharing::group ? self.group
                                                           : made.by,
                      static_cast<std::int64_t>(pointer.bits + offset - start_of(pointer.object))};
  if (!whole->contains(place.offset, type.bytes())) {
    if (witness_.breaks == property::bounds)
      note(memory_.located({property::bounds, {{self.item, made.instruction, made.writes}}}, place));
    if (whole->bytes) // or the pointer may have been into the middle of something
      return value{.is_unknown = true};
  }
  if (witness_.breaks == property::race && whole->shared_by != sharing::item)
    races_.note_access(made, place, type.bytes(), [&](const fault &found) { note(found); });
  if (!made.writes)
    return type.what == scalar_type::kind::pointer ? memory_.read_pointer(place) : memory_.read(place, type);
  memory_.write(place, type.bytes(), made.stored);
  return made.stored;
}

/// For a fill, `from` is the byte.
bool machine::copy(std::uint32_t agent, const operation &step, const value &to, const value &from,
                   std::uint64_t bytes) {
  const scalar_type piece{.bits = static_cast<std::uint8_t>(bytes % 4 == 0 ? 32 : 8)};
  const bool goes_back = to.object == from.object && to.bits > from.bits; // as `memmove` does
  for (std::uint64_t done = 0; done < bytes; done += piece.bytes()) {
    const auto offset = static_cast<std::int64_t>(goes_back ? bytes - piece.bytes() - done : done);
    const std::optional<value> content = step.what == action::fill ? value{from.bits * 0x01010101, 0, from.is_unknown}
                                                                   : touch({agent, step.source}, from, offset, piece);
    if (steps_left_ <= 0 || !content || !touch({agent, step.source, true, *content}, to, offset, piece))
      return false;
  }
  return true;
}

machine::status machine::access_memory(item &running, const operation &step) {
  const value &pointer = running.frame[step.operands[0]];
  const value &second = running.frame[step.operands[1]];
  const value &third = running.frame[step.operands[2]];
  if (step.what == action::copy || step.what == action::fill)
    return !third.is_unknown && copy(running.number, step, pointer, second, third.bits) ? status::ready : status::stuck;

  std::optional<value> old;
  if (step.what != action::store)
    old = touch({running.number, step.source}, pointer, step.immediate, step.type);
  if (step.what == action::exchange && old && (old->is_unknown || second.is_unknown))
    return status::stuck;

  const auto write = [&](const value &content) {
    return touch({running.number, step.source, true, content}, pointer, step.immediate, step.type);
  };
  if (step.what == action::store)
    old = write(second);
  else if (old && step.what == action::change)
    write(changed(step, *old, second));
  else if (old && step.what == action::exchange && old->bits == second.bits)
    write(third);
  if (!old)
    return status::stuck;
  running.frame[step.result] = *old;
  return status::ready;
}

bool machine::start_copy(group_call &made, const operation &step, llvm::ArrayRef<value> given) {
  made.agent = races_.agents.size();
  made.event = given[6].bits != 0 ? given[6].bits : made.agent;
  const agent &self = races_.agents[made.by];
  races_.agents.push_back({.item = self.item, .group = self.group, .is_copy = true});
  value to = given[0];
  value from = given[1];
  for (std::uint64_t index = 0; index < given[2].bits; ++index) {
    if (!copy(made.agent, step, to, from, given[3].bits))
      return false;
    to.bits += given[3].bits * given[4].bits;
    from.bits += given[3].bits * given[5].bits;
  }
  return true;
}

/// The first work-item of a group to get to a copy or a wait makes it for all. A copy is an agent of its own.
machine::status machine::call_as_group(item &running, const operation &step) {
  llvm::SmallVector<value, 7> given;
  group_call made{running.number};
  for (const slot each : code_.lists[step.immediate]) {
    if (running.frame[each].is_unknown)
      return status::stuck;
    given.push_back(running.frame[each]);
    made.arguments.push_back(given.back().bits);
  }

  std::vector<group_call> &calls = group_calls_[running.number / group_size_];
  if (running.group_calls == calls.size()) {
    if (step.what == action::async_copy && !start_copy(made, step, given)) {
      steps_left_ = 0; // the others would go on as if it had been made
      return status::stuck;
    }
    for (const group_call &each : calls)
      if (step.what == action::async_wait && each.event == given[0].bits)
        races_.agents[each.agent].is_complete = true;
    calls.push_back(made);
  }
  const group_call &first = calls[running.group_calls++];
  if (first.arguments != made.arguments) {
    note({property::divergence,
          {{races_.agents[first.by].item, step.source}, {races_.agents[running.number].item, step.source}}});
    return status::stuck;
  }
  running.frame[step.result] = {first.event};
  return status::ready;
}

} // namespace sheath::verify::run
