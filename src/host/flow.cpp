#include "host/flow.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::host {
namespace {

std::optional<flag> flag_tested_by(const step &branch) {
  const target *place = branch.kind == action::branch ? branch.from.start.only() : nullptr;
  if (place == nullptr || !constant_of(place->offset) || place->base->exposed || place->base->many ||
      place->base->where != space::host)
    return std::nullopt;
  return flag{place->base, bounds_of(*place, branch.from.size)};
}

char value_written(const step &at, const flag &written) {
  const target *place = at.to.start.only();
  const auto value = constant_of(at.value);
  if (at.kind != action::write || place == nullptr || !value || !constant_of(place->offset) || !constant_of(at.to.size))
    return '?';
  const byte_range bytes = bounds_of(*place, at.to.size);
  if (*value == 0)
    return bytes.contains(written.bytes) ? '0' : '?';
  return bytes == written.bytes ? '1' : '?';
}

} // namespace

std::vector<flag> flags_guarding(const program &model, llvm::function_ref<bool(const step &)> matters) {
  std::vector<flag> flags;
  for_each_step(model.steps, [&](const step &each) {
    if (!matters(each))
      return;
    for (const step *outer = each.parent; outer != nullptr; outer = outer->parent)
      if (const auto tested = flag_tested_by(*outer); tested && !llvm::is_contained(flags, *tested))
        flags.push_back(*tested);
  });
  return flags;
}

void detail::update_flags(const step &at, llvm::ArrayRef<flag> flags, flag_values &values) {
  for (const auto [index, each] : llvm::enumerate(flags))
    if (may_touch(at.to, *each.base, each.bytes))
      values[index] = value_written(at, each);
}

bool detail::enter_arm(const step &branch, bool first_arm, llvm::ArrayRef<flag> flags, flag_values &values) {
  const auto tested = flag_tested_by(branch);
  const flag *tracked = tested ? llvm::find(flags, *tested) : flags.end();
  if (tracked == flags.end())
    return true;
  const char needed = first_arm != branch.negated ? '1' : '0';
  const char known = std::exchange(values[tracked - flags.begin()], needed);
  return known == '?' || known == needed;
}

} // namespace sheath::host
