// Each allocation is freed once, and not used after that. Nor is a command given the host's memory once that is gone.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

enum : unsigned { alive = 1, freed = 2 };

/// What the latest instance of each object, and the earlier ones, may be.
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

  void pass(const step &at, const host::program &model) {
    if (at.kind == action::allocate) {
      for (const host::target &place : at.to.start.targets) { // a vector that grows may be one of several
        states[{place.base->id, true}] |= of(place);
        states[{place.base->id, place.earlier}] = alive | (place.earlier ? of(place) : 0);
      }
    } else if (at.kind == action::reset) {
      for (auto &[key, state] : states)
        state = state == 0 || model.objects[key.first].kind != host::storage::allocation ? state : freed;
    } else if (at.kind == action::release) {
      for (const host::target &place : at.to.start.targets)
        if (place.base->kind != host::storage::caller)
          states[{place.base->id, place.earlier}] = freed | (at.to.start.only() == nullptr ? of(place) : 0);
    }
  }
};

/// Ordinary memory counts only in a command. What a vector hands out there is alive, whichever elements it has by now.
bool is_judged(const step &at, const host::region &bytes, const host::object &base) {
  const bool is_fresh = base.kind == host::storage::vector && bytes.written_as != nullptr &&
                        host::name_in("std", callee_of(*host::bare(bytes.written_as))) == "data";
  return base.kind == host::storage::allocation || (host::is_command(at) && !is_fresh);
}

void check_release(const subject &program, const step &at, findings &out) {
  const bool is_of_device = global_name(at.callee).starts_with("cuda") || !name_in("sycl", at.callee).empty() ||
                            !name_in("sheath", at.callee).empty();
  const host::target *place = at.to.start.only();
  if (is_of_device && at.to.start.is_wild())
    out.undecided(program.place_of(at), "cannot tell which allocation this frees");
  else if (place != nullptr && is_of_device != (place->base->kind == host::storage::allocation))
    out.violated(program.place_of(at), quoted_name(*place) + " was not allocated by the library that frees it here");
  else if (const llvm::StringRef name = global_name(at.callee);
           place != nullptr && name.starts_with("cudaFree") &&
           (name == "cudaFreeHost") != (place->base->where == host::space::pinned))
    out.violated(program.place_of(at),
                 quoted_name(*place) + (name == "cudaFreeHost" ? " is not pinned memory; free it with cudaFree"
                                                               : " is pinned memory; free it with cudaFreeHost"));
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
  const auto pass = [&](const step &at, lives &now) {
    for (const host::effect &effect : effects[at.index])
      for (const host::target &place : effect.bytes.start.targets)
        if (const unsigned state = now.of(place); (state & freed) != 0 && is_judged(at, effect.bytes, *place.base))
          faults.note(at, place.base->id, state == freed && effect.bytes.start.targets.size() == 1);
    now.pass(at, program.model);
  };
  faults.follow([&](llvm::ArrayRef<host::flag> flags) { host::run_flow(program.model, flags, lives{}, pass); });
  faults.for_each([&](const step &at, unsigned object, bool is_certain) {
    const bool is_sure = is_certain && program.model.has_main;
    const host::object &gone = program.model.objects[object];
    const char *deed = at.kind == action::release ? "freed a second time here"
                       : gone.kind == host::storage::vector
                           ? "used here after its elements have been freed, or have moved as it grew"
                       : gone.kind == host::storage::stack ? "used here after its life has ended"
                                                           : "used here after it has been freed";
    out.add(is_sure, program.place_of(at), quoted_name({&gone}) + (is_sure ? " is " : " may be ") + deed);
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
