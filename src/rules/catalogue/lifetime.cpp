// Each allocation is freed once, and not used after that.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

enum : unsigned { alive = 1, freed = 2 };

/// What the latest instance of each allocation, and the earlier ones, may be.
struct lives {
  std::map<std::pair<unsigned, bool>, unsigned> states{};

  [[nodiscard]] unsigned of(const host::target &place) const {
    const auto known = states.find({place.base->id, place.earlier});
    return known == states.end() ? 0 : known->second;
  }

  bool join(const lives &other) {
    bool changed = false;
    for (const auto &[key, state] : other.states)
      changed |= std::exchange(states[key], states[key] | state) != states[key];
    return changed;
  }

  void pass(const step &at) {
    if (is_allocation(at)) {
      const unsigned id = at.to.start.targets.front().base->id;
      states[{id, true}] |= std::exchange(states[{id, false}], alive);
    } else if (at.kind == action::reset) {
      for (unsigned &state : llvm::make_second_range(states))
        state = state == 0 ? 0U : freed;
    } else if (at.kind == action::release) {
      for (const host::target &place : at.to.start.targets)
        if (place.base->kind == host::storage::allocation)
          states[{place.base->id, place.earlier}] = freed | (at.to.start.only() == nullptr ? of(place) : 0);
    }
  }
};

void check_release(const subject &program, const step &at, findings &out) {
  const bool is_of_device = global_name(at.callee).starts_with("cuda") || !name_in("sycl", at.callee).empty() ||
                            !name_in("sheath", at.callee).empty();
  const host::target *place = at.to.start.only();
  if (is_of_device && at.to.start.is_wild())
    out.undecided(program.place_of(at), "cannot tell which allocation this frees");
  else if (place != nullptr && is_of_device != (place->base->kind == host::storage::allocation))
    out.violated(program.place_of(at), quoted_name(*place) + " was not allocated by the library that frees it here");
  else if (place != nullptr && is_of_device && host::constant_of(place->offset).value_or(0) != 0)
    out.violated(program.place_of(at), "this frees a pointer into the middle of " + quoted_name(*place));
}

void check_for_leak(const subject &program, const step &at, findings &out) {
  const host::target &made = at.to.start.targets.front();
  const auto frees_it = [&](const step *each) {
    return each->kind == action::reset || (each->kind == action::release && host::may_touch(each->to, *made.base));
  };
  if (llvm::none_of(program.steps, frees_it) && !name_in("sheath", at.callee).ends_with("_copy"))
    out.add(program.model.has_main, program.place_of(at), quoted_name(made) + " is never freed; free it at the end");
}

} // namespace

void check_lifetime(const subject &program, findings &out) {
  faults_by_step faults(program);
  const host::kernel_permissions kernels = program.permissions.for_effects();
  std::vector<std::vector<host::effect>> effects;
  effects.reserve(program.steps.size());
  for (const step *each : program.steps)
    effects.push_back(each->kind == action::allocate ? std::vector<host::effect>()
                                                     : host::effects_of(program.model, *each, kernels));
  host::run_flow(program.model, device_flags(program), lives{}, [&](const step &at, lives &now) {
    for (const host::effect &effect : effects[at.index])
      for (const host::target &place : effect.bytes.start.targets)
        if (const unsigned state = now.of(place); (state & freed) != 0)
          faults.note(at, place.base->id, state == freed && effect.bytes.start.targets.size() == 1);
    now.pass(at);
  });
  faults.for_each([&](const step &at, unsigned object, bool is_certain) {
    const bool is_sure = is_certain && program.model.has_main;
    out.add(is_sure, program.place_of(at),
            quoted_name({&program.model.objects[object]}) + (is_sure ? " is " : " may be ") +
                (at.kind == action::release ? "freed a second time here" : "used here after it has been freed"));
  });
  for (const step *each : program.steps) {
    if (each->kind == action::release)
      check_release(program, *each, out);
    else if (is_allocation(*each) && each->function != nullptr && program.blind_spots.empty())
      check_for_leak(program, *each, out);
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
