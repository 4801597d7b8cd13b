// What a work-item does with memory.
#include "verify/run/machine.hpp"

namespace sheath::verify::run {

/// Gives what was read. Past the end of an object, nothing is written and what is read is unknown.
std::optional<value> machine::touch(const access &made, const value &pointer, std::int64_t offset, scalar_type type) {
  constexpr std::int64_t cost = 3;
  const object *whole = pointer.is_unknown ? nullptr : memory_.find(pointer.object);
  if (whole == nullptr)
    return std::nullopt;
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
    return memory_.read(place, type);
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

/// The first work-item of a group to get here makes the copy, as an agent of its own.
machine::status machine::start_copy(item &running, const operation &step) {
  llvm::SmallVector<value, 7> given;
  for (const slot each : code_.lists[step.immediate])
    given.push_back(running.frame[each]);
  if (llvm::any_of(given, [](const value &each) { return each.is_unknown; }))
    return status::stuck;

  std::vector<async_copy> &copies = copies_[running.number / group_size_];
  if (running.copies == copies.size()) {
    const auto number = static_cast<std::uint32_t>(races_.agents.size());
    const agent &self = races_.agents[running.number];
    races_.agents.push_back({.item = self.item, .group = self.group, .is_copy = true});
    copies.push_back({number, given[6].bits != 0 ? given[6].bits : number});
    value to = given[0];
    value from = given[1];
    for (std::uint64_t index = 0; index < given[2].bits; ++index) {
      if (!copy(number, step, to, from, given[3].bits)) {
        steps_left_ = 0; // the others would go on as if it had been made
        return status::stuck;
      }
      to.bits += given[3].bits * given[4].bits;
      from.bits += given[3].bits * given[5].bits;
    }
  }
  running.frame[step.result] = {copies[running.copies++].event};
  return status::ready;
}

} // namespace sheath::verify::run
