#include "rewrite/optimise/pending.hpp"

#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/queues.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// In a larger program, paths are not told apart by their flags.
constexpr std::size_t most_steps_with_flags = 5000;

struct backlog {
  llvm::BitVector running, owed;

  bool join(const backlog &other) {
    const bool grows = other.running.test(running) || other.owed.test(owed);
    running |= other.running;
    owed |= other.owed;
    return grows;
  }
};

bool is_in_statement(const step &at, const clang::Stmt *loop) {
  return at.parent != nullptr &&
         ((at.parent->kind == action::loop && at.parent->node == loop) || is_in_statement(*at.parent, loop));
}

bool is_on_device(const host::region &bytes) {
  return !bytes.start.unknown && llvm::all_of(bytes.start.targets, [](const host::target &each) {
    return each.base->where == host::space::device;
  });
}

} // namespace

const step *command_waited_for(const survey &program, const step &wait) {
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(wait.node);
  const clang::Expr *event = call == nullptr ? nullptr : object_of(*call);
  if (event == nullptr || wait.after.size() != 1 || wait.after.front().only() == nullptr)
    return nullptr;
  for (const step *each : llvm::reverse(program.steps().take_front(wait.index)))
    if (each->event != nullptr)
      return each->event == wait.after.front().only()->base && submission_of(*each).node == bare(event) &&
                     submission_of(*each).parent == wait.parent
                 ? each
                 : nullptr;
  return nullptr;
}

pending_work::pending_work(survey &program) : program_(program), has_one_queue_(has_one_queue(program)) {
  llvm::SetVector<const host::object *> all_queues;
  for (const step *each : program.steps()) {
    const step *command = each->kind == action::wait ? command_waited_for(program, *each) : nullptr;
    queues_.push_back(queue_of(program, command != nullptr ? *command : *each));
    if (queues_.back() != nullptr)
      all_queues.insert(queues_.back());
    if ((host::is_command(*each) && !each->blocking) || each->kind == action::marker)
      work_.push_back({each, queues_.back()});
  }
  // After a marker, unknown code may have left work on a queue that no step names.
  const auto is_stray_marker = [](const work &each) {
    return each.command->kind == action::marker && each.queue == nullptr;
  };
  if (all_queues.empty() || llvm::any_of(work_, is_stray_marker))
    all_queues.insert(nullptr);
  for (const host::object *queue : all_queues)
    work_.push_back({nullptr, queue});

  for (const step *each : program.steps()) {
    const llvm::BitVector none(work_.size());
    role &made = roles_.emplace_back(role{none, none, none});
    for (const auto [number, earlier] : llvm::enumerate(work_)) {
      made.starts[number] = earlier.command != nullptr ? earlier.command == each : each->kind == action::unknown;
      made.ends[number] = each->kind == action::wait && ends(*each, earlier);
      made.must_follow[number] = must_follow(*each, earlier);
    }
  }
  if (program.steps().size() <= most_steps_with_flags)
    flags_ = host::flags_guarding(program.model(), [](const step &each) { return each.kind == action::wait; });
}

bool pending_work::ends(const step &wait, const work &earlier) const {
  const host::object *queue = queues_[wait.index];
  if (wait.all_queues) // the portable header's queues are made by no expression of the user's
    return earlier.queue == nullptr ? earlier.command == nullptr
                                    : earlier.queue->kind == host::storage::handle &&
                                          !llvm::isa_and_present<clang::CXXConstructExpr>(earlier.queue->made_by);
  if (queue != nullptr && (wait.after.empty() || queue->in_order))
    return earlier.queue == queue;
  return earlier.command != nullptr && earlier.command == command_waited_for(program_, wait);
}

bool pending_work::has_conflict(const step &at, const work &earlier) const {
  const host::effect anything_exposed{{.start = {.unknown = true}}};
  const host::effect pinning{at.to};
  const auto own = at.kind == action::pin ? llvm::ArrayRef(pinning) : program_.effects_of(at);
  const auto others =
      earlier.command != nullptr ? program_.effects_of(*earlier.command) : llvm::ArrayRef(anything_exposed);
  return llvm::any_of(own, [&](const host::effect &one) {
    return llvm::any_of(others, [&](const host::effect &other) { return host::conflict(one, other); });
  });
}

bool pending_work::must_follow(const step &at, const work &earlier) const {
  const auto has_output = [&](const step *command) {
    return command == nullptr || (command->kind == action::launch && program_.kernels().has_output(*command));
  };
  switch (at.kind) {
  case action::unknown:
  case action::reset:
  case action::clock:
    return true;
  case action::stop:
    return !is_on_error_path(at) || (earlier.command != nullptr && has_output(earlier.command));
  case action::call:
  case action::returned:
    return earlier.queue != nullptr && earlier.queue->function == at.callee && !is_made_once(program_, *earlier.queue);
  case action::library: // another thread may be told in this way that the work is done
    return is_on_error_path(at) ? earlier.command != nullptr && has_output(earlier.command)
                                : has_output(earlier.command) || program_.has_unfollowed_code();
  case action::write:
    return has_conflict(at, earlier) ||
           (program_.has_unfollowed_code() && host::may_overlap(at.to, {.start = {.unknown = true}}));
  case action::allocate:
    return false;
  case action::release:
  case action::unpin:
    // Whatever next uses device memory that is handed back is queued behind what uses it now.
    if (at.blocking || (portable_callee(at) == "hand_back" && has_one_queue_ && is_on_device(at.to) &&
                        earlier.queue != nullptr && earlier.queue == queues_[at.index]))
      return false;
    return has_conflict(at, earlier);
  case action::copy:
  case action::fill:
  case action::launch:
    if (earlier.queue != nullptr && earlier.queue->in_order && earlier.queue == queues_[at.index])
      return false;
    return has_conflict(at, earlier) || (has_output(&at) && has_output(earlier.command));
  default:
    return has_conflict(at, earlier);
  }
}

bool pending_work::can_do_without(llvm::ArrayRef<const site *> waits, const clang::Stmt *until) const {
  llvm::BitVector missing(roles_.size());
  for (const site *each : waits)
    for (const step *instance : each->steps)
      missing.set(instance->index);

  bool is_safe = true;
  const llvm::BitVector none(work_.size());
  host::run_flow(program_.model(), flags_, backlog{none, none}, [&](const step &at, backlog &now) {
    if (until != nullptr && !is_in_statement(at, until))
      now.owed.reset();
    const role &own = roles_[at.index];
    is_safe &= !own.must_follow.anyCommon(now.owed);
    if (!is_safe)
      now = {none, none}; // the answer is known, so let the flow settle
    else if (missing[at.index])
      now.owed |= now.running;
    else
      now.owed.reset(own.ends);
    now.running.reset(own.ends);
    now.running |= own.starts;
  });
  return is_safe;
}

} // namespace sheath::rewrite::optimise
