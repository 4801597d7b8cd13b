#include "rewrite/fuse/motion.hpp"

#include "host/shapes.hpp"

namespace sheath::rewrite::fuse {
namespace {

using host::action;

bool is_same_queue(const host::pointer &one, const host::pointer &other) {
  return one.only() != nullptr && other.only() != nullptr && one.only()->base == other.only()->base;
}

/// A shape that `sheath::geometry` rejects sets the last error, so the place of such a launch shows.
bool has_valid_shape(const host::step *launch) {
  return launch->launch->group_size[0] != nullptr && host::has_plain_shape(*launch->launch);
}

/// Whether a wait matters to a launch only if it matters to the later commands of its queue: the host cannot see the
/// launch's memory, no other queue is used, and nothing is freed without a wait of its own.
bool needs_no_wait(const host::step &launch, const host::program &model) {
  bool is_unseen = llvm::all_of(launch.launch->arguments, [](const host::argument &passed) {
    return !passed.address.unknown && llvm::all_of(passed.address.targets, [](const host::target &place) {
      return !place.base->exposed &&
             (place.base->where == host::space::device || place.base->where == host::space::local);
    });
  });
  host::for_each_step(model.steps, [&](const host::step &each) {
    const bool frees = each.kind == action::release && each.callee != nullptr;
    is_unseen &= (!host::is_command(each) || is_same_queue(each.queue, launch.queue)) && (!frees || each.blocking);
  });
  return is_unseen;
}

/// The portable header's copy waits if one side is ordinary host memory.
bool may_block(const host::step &at) {
  const auto is_ordinary = [](const host::region &side) {
    return side.start.unknown || llvm::any_of(side.start.targets, [](const host::target &place) {
             return place.base->kind != host::storage::allocation;
           });
  };
  return optimise::portable_callee(at) == "copy_async" && (is_ordinary(at.to) || is_ordinary(at.from));
}

class crossing {
public:
  crossing(knowledge &known, const launch &moved, direction towards)
      : known_(known), moved_(moved), towards_(towards), own_steps_(known.steps_in(*moved.statement)) {}

  /// `use` is that of `statement`.
  obstacle over(const clang::Stmt &statement, const variable_use &use) {
    if (use.is_opaque)
      return "may leave the block, or has effects that are not followed";
    if (use.affects(moved_.on_host) || hides_name(statement))
      return "may change an argument";
    const steps crossed = known_.steps_in(statement);
    const bool stops = llvm::any_of(crossed, [](const host::step *each) { return each->kind == action::stop; });
    if (use.reads_last_error && !llvm::all_of(moved_.runs, has_valid_shape) &&
        !(stops && towards_ == direction::earlier))
      return "tests the status of a launch that may fail";
    for (const host::step *each : crossed)
      if (obstacle why = over_step(*each, crossed))
        return why;
    return std::nullopt;
  }

private:
  bool hides_name(const clang::Stmt &statement) const {
    const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(&statement);
    return declarations != nullptr && llvm::any_of(declarations->decls(), [&](const clang::Decl *each) {
             const std::string name = llvm::cast<clang::VarDecl>(each)->getNameAsString();
             return moved_.host_names.contains(name) || moved_.body_names.contains(name);
           });
  }

  bool is_own_queue(const host::pointer &queue) const {
    return llvm::all_of(moved_.runs, [&](const host::step *each) { return is_same_queue(each->queue, queue); });
  }

  /// `beside` are the steps of its statement, whose commands are all on the launch's queue.
  bool can_cross_wait(const host::step &wait, const steps &beside) const {
    const auto is_of_statement = [&](const host::pointer &event) {
      return event.only() != nullptr &&
             llvm::any_of(beside, [&](const host::step *each) { return each->event == event.only()->base; });
    };
    if (wait.all_queues || !(wait.after.empty() ? is_own_queue(wait.queue) : llvm::all_of(wait.after, is_of_statement)))
      return false;
    return can_change_sides();
  }

  /// Whether it is the same to the launch on which side of a wait for its queue it is.
  bool can_change_sides() const {
    if (towards_ == direction::earlier)
      return !takes_results(known_, moved_);
    return llvm::all_of(moved_.runs,
                        [&](const host::step *each) { return needs_no_wait(*each, known_.program.model()); });
  }

  obstacle over_step(const host::step &at, const steps &beside) {
    if (at.kind == action::wait ? !can_cross_wait(at, beside) : may_block(at) && !can_change_sides())
      return "waits";
    if (at.kind == action::stop && !optimise::is_on_error_path(at))
      return "may end the program";
    if (at.kind == action::clock)
      return "reads a clock";
    if (host::is_command(at) && (!is_own_queue(at.queue) || !at.after.empty()))
      return "involves another queue";
    if (llvm::is_contained({action::unknown, action::pin, action::unpin, action::marker, action::reset}, at.kind))
      return "has effects that are not followed";
    for (const host::effect &theirs : known_.program.effects_of(at))
      for (const host::step *own : own_steps_)
        for (const host::effect &mine : known_.program.effects_of(*own))
          if (host::conflict(mine, theirs))
            return theirs.bytes.start.targets.empty() ? "may use the same memory"
                                                      : "also uses " + quoted(*theirs.bytes.start.targets[0].base);
    return std::nullopt;
  }

  knowledge &known_;
  const launch &moved_;
  direction towards_;
  steps own_steps_;
};

} // namespace

bool takes_results(knowledge &known, const launch &taker) {
  for (const host::step *own : known.steps_in(*taker.statement))
    for (const host::step *each :
         own->kind == action::read ? known.program.steps() : llvm::ArrayRef<const host::step *>())
      for (const host::effect &effect : known.program.effects_of(*each))
        if (host::is_command(*each) && effect.may.writes && host::may_overlap(effect.bytes, own->from))
          return true;
  return false;
}

obstacle dependence(knowledge &known, const run &moved, direction towards, const slot &crossed) {
  variable_use use;
  if (crossed.own == nullptr)
    use.add(crossed.statement);
  for (const launch *each : moved) {
    crossing attempt(known, *each, towards);
    obstacle why = crossed.own == nullptr ? attempt.over(*crossed.statement, use) : std::nullopt;
    for (const launch *other : crossed.launches)
      why = why ? why : attempt.over(*other->statement, other->on_host);
    if (why) {
      const llvm::ArrayRef<token> text = known.tokens(crossed.extent);
      const unsigned begin = text.empty() ? crossed.extent.end : text.front().begin;
      return "the statement between them on " + known.line_of({crossed.extent.file, begin, begin}) + " " + *why;
    }
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::fuse
