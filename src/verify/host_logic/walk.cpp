#include "verify/host_logic/walk.hpp"

#include "host/claims.hpp"
#include "verify/host_logic/duties.hpp"
#include "verify/host_logic/ownership.hpp"
#include "verify/host_logic/writes.hpp"

namespace sheath::verify::host_logic {
namespace {

using host::action;
using host::step;

/// One or more ways to get to a step.
struct state {
  term guard{};
  llvm::MapVector<const host::object *, const version *> held{};
  bool follows_unknown_code = false; ///< which may still be using all that is exposed
};

class walker {
public:
  walker(const host::program &model, const host::kernel_permissions &kernels, const parties_by_step &parties)
      : model_(model), kernels_(kernels), parties_(parties), contested_(check_ownership(model, kernels, parties)),
        shared_(*parties.begin()->second->marked), writer_(model, shared_.with, shared_.numbers, shared_.memory) {}

  void run() {
    now_.guard = shared_.launch.terms.truth(true);
    for (const host::object *each : buffers())
      now_.held[each] = &shared_.memory.fresh(each->name, nullptr);
    run(model_.steps);
  }

private:
  /// Those that a contract may speak of, and those that are copied to them.
  llvm::SetVector<const host::object *> buffers() const {
    llvm::SetVector<const host::object *> found;
    const auto add = [&](const host::pointer &address) {
      for (const host::target &each : address.targets)
        found.insert(each.base);
    };
    for (const host::object &each : model_.objects)
      if (each.kind == host::storage::global && each.where != host::space::host)
        found.insert(&each);
    for (std::size_t before = ~0U; std::exchange(before, found.size()) != found.size();)
      host::for_each_step(model_.steps, [&](const step &each) {
        if (parties_.contains(&each))
          for (const host::argument &passed : each.launch->arguments)
            add(passed.address);
        else if (each.kind == action::copy && each.to.start.only() != nullptr &&
                 found.contains(each.to.start.only()->base))
          add(each.from.start);
      });
    return found;
  }

  llvm::SmallVector<const host::object *> changed_by(const step &at) const {
    llvm::SmallSetVector<const host::object *, 4> found;
    for (const host::effect &each :
         at.kind == action::unpin ? std::vector<host::effect>() : host::effects_of(model_, at, kernels_)) {
      if (!each.may.writes)
        continue;
      for (const host::target &place : each.bytes.start.targets)
        if (now_.held.contains(place.base))
          found.insert(place.base);
      for (const host::object *buffer :
           each.bytes.start.unknown ? llvm::to_vector(now_.held.keys()) : llvm::SmallVector<const host::object *>())
        if ((buffer->exposed || at.kind == action::reset) && !buffer->read_only)
          found.insert(buffer);
    }
    return {found.begin(), found.end()};
  }

  const version &version_in(const state &at, const host::object &buffer) {
    const version *known = at.held.lookup(&buffer);
    if (known == nullptr || contested_.contains(&buffer) ||
        (buffer.exposed && !buffer.read_only && at.follows_unknown_code))
      return shared_.memory.fresh(buffer.name, nullptr);
    return *known;
  }

  void join(state &into, const state &other) {
    if (!other.guard.exists() || other.guard->is_false())
      return;
    if (!into.guard.exists() || into.guard->is_false()) {
      into = other;
      return;
    }
    const term mine = relative_to(into.guard, other.guard), theirs = relative_to(other.guard, into.guard);
    for (auto &[buffer, held] : into.held)
      if (const version *rival = other.held.lookup(buffer); rival != held)
        held = &shared_.memory.merged(mine, *held, *rival);
    into.guard = relative_to(into.guard, mine) && (mine || theirs);
    into.follows_unknown_code |= other.follows_unknown_code;
  }

  void run(llvm::ArrayRef<step> steps) {
    for (const step &each : steps) {
      if (each.kind == action::landing)
        join(now_, std::exchange(jumped_[each.label], {}));
      else if (!now_.guard->is_false())
        run_step(each);
    }
  }

  void run_step(const step &at) {
    if (at.kind == action::branch) {
      const term condition = shared_.numbers.condition(at.value);
      state other = now_;
      now_.guard = now_.guard && condition;
      run(at.body);
      std::swap(now_, other);
      now_.guard = now_.guard && !condition;
      run(at.otherwise);
      join(now_, other);
    } else if (at.kind == action::call) {
      run(at.body);
    } else if (at.kind == action::loop) {
      run_loop(at);
    } else if (at.kind == action::jump) {
      join(jumped_[at.label], now_);
    } else if (party *owner = parties_.lookup(&at)) {
      meet(at, *owner);
    } else {
      apply(at);
    }
    if (at.kind == action::loop || at.kind == action::jump || at.kind == action::stop)
      now_.guard = shared_.launch.terms.truth(false);
  }

  /// The body is run once, for any round. What follows the loop sees that as the last.
  void run_loop(const step &loop) {
    llvm::MapVector<const host::object *, std::vector<const step *>> writers;
    host::for_each_step(loop.body, [&](const step &each) {
      for (const host::object *buffer : changed_by(each))
        writers[buffer].push_back(&each);
      now_.follows_unknown_code |= each.kind == action::unknown && loop.node != nullptr;
    });
    llvm::SmallVector<std::pair<const host::object *, const version *>> swept;
    for (const auto &[buffer, steps] : writers) {
      if (const written made =
              steps.size() == 1 ? writer_.after_loop(loop, *steps[0], version_in(now_, *buffer)) : written();
          made.result != nullptr)
        swept.emplace_back(buffer, &accept(made));
      now_.held[buffer] = &shared_.memory.fresh(buffer->name, loop.node != nullptr ? &loop : nullptr);
    }
    std::map<unsigned, state> outer = std::exchange(jumped_, {});
    run(loop.body);
    for (auto &[label, left] : jumped_) {
      for (const auto &[buffer, result] : swept)
        left.held[buffer] = result;
      join(outer[label], left);
    }
    jumped_ = std::move(outer);
  }

  const version &accept(const written &made) {
    if (made.given.exists() || !made.assumes.empty())
      shared_.known.add(
          {now_.guard, made.given.exists() ? made.given : shared_.launch.terms.truth(true), nullptr, made.assumes});
    return *made.result;
  }

  void apply(const step &at) {
    now_.follows_unknown_code |= at.kind == action::unknown && !is_caller(at);
    const bool stores = at.kind == action::write || at.kind == action::copy || at.kind == action::fill;
    const host::target *from = at.kind == action::copy ? at.from.start.only() : nullptr;
    for (const host::object *buffer : changed_by(at)) {
      const written made =
          stores && at.to.start.only() != nullptr
              ? writer_.after(at, version_in(now_, *buffer), from != nullptr ? &version_in(now_, *from->base) : nullptr)
              : written();
      now_.held[buffer] = made.result != nullptr ? &accept(made) : &shared_.memory.fresh(buffer->name, &at);
    }
  }

  void meet(const step &at, party &owner) {
    const std::optional<host::claim> claim = host::claim_at(at);
    const bool is_exit = claim && claim->kind == host::claim_kind::exit;
    if (claim && claim->kind == host::claim_kind::entry)
      entered_[at.parent] = now_;
    const state before = is_exit ? entered_[at.parent] : now_;
    apply(at);
    discharge(shared_, model_, at, owner, now_.guard,
              [&](const host::object &buffer, bool is_after) -> const version & {
                return version_in(is_after ? now_ : before, buffer);
              });
  }

  const host::program &model_;
  const host::kernel_permissions &kernels_;
  const parties_by_step &parties_;
  const llvm::DenseSet<const host::object *> contested_;
  setting shared_;
  writer writer_;
  state now_;
  std::map<unsigned, state> jumped_;      ///< by label
  std::map<const step *, state> entered_; ///< by call
};

} // namespace

void walk(const host::program &model, const host::kernel_permissions &kernels, const parties_by_step &parties) {
  walker(model, kernels, parties).run();
}

} // namespace sheath::verify::host_logic
