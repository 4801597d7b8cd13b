// Forward data-flow analysis over the model, which keeps paths apart by the values of chosen flags.
#pragma once

#include "host/program.hpp"

namespace sheath::host {

/// An integer or `bool` variable, or member, that branches test and that only the model's steps write.
struct flag {
  const object *base = nullptr;
  byte_range bytes{};

  bool operator==(const flag &) const = default;
};

/// The flags that decide whether the steps chosen by `matters` run.
std::vector<flag> flags_guarding(const program &model, llvm::function_ref<bool(const step &)> matters);

namespace detail {

/// One character for each flag: '0', '1' or '?'.
using flag_values = std::string;

/// Applies what a step writes to the flags.
void update_flags(const step &at, llvm::ArrayRef<flag> flags, flag_values &values);

/// Narrows `values` to one arm of a branch. False if that arm cannot run.
bool enter_arm(const step &branch, bool first_arm, llvm::ArrayRef<flag> flags, flag_values &values);

template <class State, class Transfer>
class flow {
public:
  using paths = std::map<flag_values, State>;

  flow(llvm::ArrayRef<flag> flags, Transfer &transfer) : flags_(flags), transfer_(transfer) {}

  paths run(llvm::ArrayRef<step> steps, paths now) {
    for (const step &each : steps) {
      if (each.kind == action::landing)
        add_all(now, std::exchange(jumped_[each.label], {}));
      if (!now.empty() && (each.kind != action::landing || sees_landings))
        now = run(each, std::move(now));
    }
    return now;
  }

  bool sees_landings = false;

private:
  static constexpr std::size_t most_paths = 64;

  paths run(const step &at, paths now) {
    if (at.kind == action::jump) {
      add_all(jumped_[at.label], std::move(now));
      return {};
    }
    if (at.kind == action::branch) {
      paths after = run(at.body, arm(at, true, now));
      add_all(after, run(at.otherwise, arm(at, false, now)));
      return after;
    }
    if (at.kind == action::loop) {
      paths &head = heads_[at.label];
      add_all(head, std::move(now));
      while (add_all(head, run(at.body, head))) {
      }
      return {};
    }
    paths after;
    for (auto &[before, state] : now) {
      flag_values values = before;
      transfer_(at, state);
      update_flags(at, flags_, values);
      add(after, values, std::move(state));
    }
    return at.kind == action::stop ? paths{} : run(at.body, std::move(after));
  }

  paths arm(const step &branch, bool first_arm, const paths &now) {
    paths taken;
    for (const auto &[before, state] : now)
      if (flag_values values = before; enter_arm(branch, first_arm, flags_, values))
        add(taken, values, state);
    return taken;
  }

  /// Past the limit, new paths share one state in which no flag is known.
  bool add(paths &into, const flag_values &values, State state) {
    const bool fits = into.size() < most_paths || into.contains(values);
    const auto [place, is_new] = into.try_emplace(fits ? values : flag_values(values.size(), '?'), state);
    return is_new || place->second.join(state);
  }

  bool add_all(paths &into, paths more) {
    bool changed = false;
    for (auto &[values, state] : more)
      changed |= add(into, values, std::move(state));
    return changed;
  }

  llvm::ArrayRef<flag> flags_;
  Transfer &transfer_;
  std::map<unsigned, paths> jumped_, heads_;
};

} // namespace detail

/// Calls `transfer(const step &, State &)` on every step that can run, except branches, loops, jumps and (unless it
/// `sees_landings`) landings, until it has seen every state that can reach that step. What must hold on all paths can
/// be checked in `transfer`.
/// `State` has `bool join(const State &)`, which says whether it changed, and can change only finitely often.
template <class State, class Transfer>
void run_flow(const program &model, llvm::ArrayRef<flag> flags, State initial, Transfer transfer,
              bool sees_landings = false) {
  detail::flow<State, Transfer> analysis(flags, transfer);
  analysis.sees_landings = sees_landings;
  analysis.run(model.steps, {{detail::flag_values(flags.size(), '?'), std::move(initial)}});
}

} // namespace sheath::host
