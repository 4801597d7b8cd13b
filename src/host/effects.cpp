#include "host/effects.hpp"

namespace sheath::host {
namespace {

constexpr permission read_only{.reads = true, .writes = false};
constexpr permission write_only{.reads = false, .writes = true};

region anything_exposed() { return {.start = {.unknown = true}}; }

std::vector<effect> effects_of_launch(const program &model, const step &at, const kernel_permissions &kernels) {
  std::vector<effect> effects;
  for (const argument &passed : at.launch->arguments)
    if (passed.is_pointer)
      effects.push_back({{passed.address}, kernels.through ? kernels.through(at, passed) : permission{}});
  for (const object &each : model.objects) {
    if (each.kind == storage::global && each.where != space::host)
      effects.push_back({{{{{.base = &each}}}}, kernels.on_variable ? kernels.on_variable(at, each) : permission{}});
  }
  if (!kernels.follows_pointers || kernels.follows_pointers(at))
    effects.push_back({anything_exposed()});
  std::erase_if(effects, [](const effect &each) { return !each.may.reads && !each.may.writes; });
  return effects;
}

} // namespace

bool is_command(const step &at) {
  return at.kind == action::copy || at.kind == action::fill || at.kind == action::launch;
}

std::vector<effect> effects_of(const program &model, const step &at, const kernel_permissions &kernels) {
  switch (at.kind) {
  case action::read:
    return {{at.from, read_only}};
  case action::write:
  case action::fill:
  case action::allocate:
  case action::release:
  case action::unpin:
    return {{at.to, write_only}};
  case action::copy:
    return {{at.from, read_only}, {at.to, write_only}};
  case action::launch:
    return effects_of_launch(model, at, kernels);
  case action::unknown:
  case action::reset:
    return {{anything_exposed()}};
  default:
    return {};
  }
}

bool conflict(const effect &one, const effect &other) {
  return (one.may.writes || other.may.writes) && may_overlap(one.bytes, other.bytes);
}

} // namespace sheath::host
