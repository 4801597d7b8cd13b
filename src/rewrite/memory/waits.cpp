#include "rewrite/memory/waits.hpp"

namespace sheath::rewrite::memory {
namespace {

struct in_flight {
  llvm::SmallVector<const step *> steps; ///< that the original program did not leave running, or that share memory now
  bool is_busy = false;                  ///< any command at all may be running

  bool add(const step *added) {
    const bool is_new = !llvm::is_contained(steps, added);
    if (is_new)
      steps.push_back(added);
    return is_new;
  }

  bool join(const in_flight &other) {
    bool changed = other.is_busy && !std::exchange(is_busy, true);
    for (const step *each : other.steps)
      changed |= add(each);
    return changed;
  }
};

bool may_be_on_host(const host::pointer &address) {
  return address.unknown || llvm::any_of(address.targets, [](const host::target &each) {
           return each.base->where != host::space::device;
         });
}

bool ends_program(llvm::ArrayRef<step> steps) {
  return !steps.empty() &&
         (steps.back().kind == action::stop || (steps.back().kind == action::call && ends_program(steps.back().body)));
}

/// Whether a step only reports a failure before the program ends.
bool reports_failure(const step &at) {
  for (const step *inner = &at; inner->parent != nullptr; inner = inner->parent) {
    const step &outer = *inner->parent;
    const bool in_body = !outer.body.empty() && inner->index <= outer.body.back().index;
    const llvm::ArrayRef<step> arm = in_body ? outer.body : outer.otherwise;
    bool only_reports = outer.checks_error && ends_program(arm);
    if (only_reports)
      host::for_each_step(
          arm, [&](const step &each) { only_reports &= each.kind != action::clock && !host::is_command(each); });
    if (only_reports)
      return true;
  }
  return false;
}

/// A caller in another file keeps the promise that a function's blocking copies gave it.
bool returns_to_other_file(const step &at) {
  const clang::FunctionDecl *caller = at.kind == action::returned ? at.parent->function : nullptr;
  return caller != nullptr && &caller->getASTContext() != &at.callee->getASTContext();
}

class hazard_finder {
public:
  hazard_finder(const survey &program, const schedule &plan) : program_(program), plan_(plan) {
    for (const step *each : program.steps) {
      if (!host::is_command(*each) || plan.dropped.contains(each))
        continue;
      for (const host::effect &one : program.effects(*each)) {
        if (may_be_on_host(one.bytes.start)) {
          on_host_[each].push_back(one);
          if (!each->blocking)
            left_running_.push_back(one);
        }
        for (const auto &[device, bytes] : plan.merged)
          if (host::may_touch(one.bytes, *device))
            on_host_[each].push_back({bytes, one.may});
      }
      if (uses_shared_memory(program, plan, *each))
        sharing_.insert(each);
    }
  }

  std::optional<hazard> run() {
    host::run_flow(program_.model(), program_.flags, in_flight{},
                   [&](const step &at, in_flight &now) { apply(at, now); });
    return found_;
  }

private:
  /// An upload from pageable memory may return early, so only a download is known to have waited.
  bool waits_for_all(const step &at) const {
    if (at.kind == action::wait)
      return at.all_queues || (!program_.has_streams && at.after.empty());
    const bool reaches_host = !at.to.start.unknown && llvm::all_of(at.to.start.targets, [&](const host::target &each) {
      return (each.base->where == host::space::host || each.base->where == host::space::pinned) &&
             !plan_.managed.contains(each.base);
    });
    const bool from_device = !may_be_on_host(at.from.start) && (plan_.managed.empty() || !sharing_.contains(&at));
    return at.kind == action::copy && at.blocking && reaches_host && from_device && !program_.has_streams &&
           host::constant_of(at.to.size) != 0 && !plan_.relaxed.contains(&at) && !plan_.dropped.contains(&at);
  }

  bool notices_lost_wait(const step &at) const {
    const bool sees_output = program_.has_device_output && (at.kind == action::library || at.kind == action::stop);
    if (sees_output || at.kind == action::clock || at.kind == action::unknown || at.kind == action::reset)
      return !reports_failure(at);
    return returns_to_other_file(at) || conflicts(at, left_running_);
  }

  /// The host itself may read a pageable source, or write a pageable target, when a copy is asked for.
  bool conflicts(const step &at, llvm::ArrayRef<host::effect> running) const {
    if (at.kind == action::launch || plan_.dropped.contains(&at))
      return false;
    return llvm::any_of(program_.effects(at), [&](const host::effect &own) {
      return may_be_on_host(own.bytes.start) &&
             llvm::any_of(running, [&](const host::effect &other) { return host::conflict(own, other); });
    });
  }

  bool is_hazard(const step &pending, const step &at) const {
    const auto effects = on_host_.find(&pending);
    const llvm::ArrayRef<host::effect> running =
        effects == on_host_.end() ? llvm::ArrayRef<host::effect>() : llvm::ArrayRef(effects->second);
    const auto is_exported = [](const host::effect &each) {
      return llvm::any_of(each.bytes.start.targets, [](const host::target &place) { return place.base->exported; });
    };
    return conflicts(at, running) || (plan_.relaxed.contains(&pending) && notices_lost_wait(at)) ||
           (returns_to_other_file(at) && llvm::any_of(running, is_exported));
  }

  void apply(const step &at, in_flight &now) {
    if (waits_for_all(at)) {
      now = {};
      return;
    }
    for (const step *pending : now.steps)
      if (!found_ && is_hazard(*pending, at))
        found_ = {pending, &at};
    const bool runs = host::is_command(at) && !plan_.dropped.contains(&at);
    now.is_busy |= runs || at.kind == action::unknown;
    if ((plan_.relaxed.contains(&at) && now.is_busy) || sharing_.contains(&at))
      now.add(&at);
    if (plan_.waits.contains(&at))
      now = {};
  }

  const survey &program_;
  const schedule &plan_;
  llvm::DenseMap<const step *, std::vector<host::effect>> on_host_;
  std::vector<host::effect> left_running_; ///< what the original's commands do to the host's memory after they return
  llvm::DenseSet<const step *> sharing_;
  std::optional<hazard> found_;
};

} // namespace

bool uses_shared_memory(const survey &program, const schedule &plan, const step &command) {
  if (!host::is_command(command) || plan.dropped.contains(&command) || (command.blocking && plan.managed.empty()))
    return false;
  return llvm::any_of(program.effects(command), [&](const host::effect &one) {
    const auto is_touched = [&](const object *base) { return host::may_touch(one.bytes, *base); };
    return llvm::any_of(llvm::make_first_range(plan.merged), is_touched) || llvm::any_of(plan.managed, is_touched);
  });
}

std::optional<hazard> find_hazard(const survey &program, const schedule &plan) {
  return hazard_finder(program, plan).run();
}

std::string describe(const hazard &found, const step &from) {
  const step &at = *found.at;
  const std::string place = line_of(at, from);
  const host::pointer &used = at.kind == action::read ? at.from.start : at.to.start;
  const std::string name = used.only() == nullptr ? "memory that may be the same" : quoted(*used.only());
  switch (at.kind) {
  case action::read:
    return place + " reads " + name;
  case action::write:
    return place + " writes " + name;
  case action::allocate:
  case action::release:
    return "the life of " + name + " ends";
  case action::clock:
    return place + " reads a clock";
  case action::returned:
    return "'" + at.callee->getNameAsString() + "' returns to its caller";
  case action::unknown:
    return at.node == nullptr ? "the caller goes on" : place + " runs code that is not known";
  case action::library:
  case action::stop:
    return "the output of kernels must come before " + place;
  default:
    return place + " depends on it";
  }
}

} // namespace sheath::rewrite::memory
