// Waits that the host does not need are removed, and those that it needs only after their loop are moved there.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/pending.hpp"
#include "rewrite/optimise/queues.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// Steps times trials: past this, the waits that have not been tried stay.
constexpr std::size_t most_work = 20'000'000;

struct candidate {
  site wait;
  edit removal;
};

std::optional<edit> removal_of_wait(const survey &program, const site &wait, const std::string &reason) {
  const clang::Expr *waited = object_of(wait.call());
  if (!is_discarded(program, wait.call(), *wait.function))
    return std::nullopt;
  if (wait.first().after.empty())
    return is_pure(waited) ? removal_of(program, wait.call(), *wait.function, reason) : std::nullopt;
  const auto command = waited == nullptr ? std::nullopt : span_of(waited->getSourceRange(), wait.context());
  if (!command || *command == wait.where || !llvm::isa<clang::CallExpr>(bare(waited)))
    return std::nullopt;
  return edit{wait.where, {*command}, reason};
}

std::vector<candidate> candidates_in(const survey &program, const std::string &reason) {
  std::vector<candidate> found;
  for (site &each : program.sites([&](const step &at) {
         return at.kind == action::wait && !is_first_upload(at) &&
                (portable_callee(at) == "wait_all" || name_in("sycl", at.callee) == "wait") &&
                (at.after.empty() || command_waited_for(program, at) != nullptr);
       }))
    if (const auto removal = removal_of_wait(program, each, reason))
      found.push_back({std::move(each), *removal});
  return found;
}

/// Takes each wait in turn that can go with those before it, so the last that covers a need is the one to stay.
void take_needless(const pending_work &work, llvm::ArrayRef<const site *> tried, const clang::Stmt *until,
                   std::vector<const site *> &taken, std::size_t &trials_left) {
  if (tried.empty() || trials_left == 0)
    return;
  --trials_left;
  llvm::append_range(taken, tried);
  if (work.can_do_without(taken, until))
    return;
  taken.resize(taken.size() - tried.size());
  if (tried.size() == 1)
    return;
  take_needless(work, tried.take_front(tried.size() / 2), until, taken, trials_left);
  take_needless(work, tried.drop_front(tried.size() / 2), until, taken, trials_left);
}

/// The loops around a wait that control leaves only at their end, outermost first.
std::vector<statement> loops_around(const survey &program, const site &wait) {
  std::vector<statement> loops;
  for (const clang::Stmt *node = wait.node; node != nullptr; node = program.parent_of(*node, *wait.function))
    if (is_loop(*node) && !has_early_exit(node))
      if (const auto loop = as_statement(program, *node, *wait.function))
        loops.insert(loops.begin(), *loop);
  return loops;
}

/// A statement that waits as `wait` does, and that means the same after `loop`.
std::optional<std::string> wait_after(const survey &program, const site &wait, const statement &loop) {
  if (wait.first().all_queues)
    return "sheath::wait_all();";
  const step *command = command_waited_for(program, wait.first());
  const auto *call = command != nullptr ? llvm::cast<clang::CallExpr>(submission_of(*command).node) : &wait.call();
  const auto *getter = llvm::dyn_cast<clang::CallExpr>(bare(object_of(*call)));
  if (getter != nullptr && name_in("sheath", getter->getDirectCallee()) == "default_queue")
    return "sheath::default_queue().wait();";
  const clang::VarDecl *queue = variable_of(object_of(*call));
  const auto declared = queue == nullptr ? std::nullopt : spelling_of(queue->getLocation(), wait.context());
  const auto named = span_of(object_of(*call)->getSourceRange(), wait.context());
  const auto is_known = [&](const step *each) {
    const step *own = command_waited_for(program, *each);
    return queue_of(program, own != nullptr ? *own : *each) != nullptr;
  };
  if (!declared || !named || queue->getType()->isPointerType() || !llvm::all_of(wait.steps, is_known) ||
      (declared->file == loop.where.file && declared->begin >= loop.where.begin))
    return std::nullopt;
  return program.text(*named) + ".wait();";
}

/// Whether every run of the wait is in that very loop, and not in another instance of a template.
bool is_always_in(const site &wait, const statement &loop) {
  return llvm::all_of(wait.steps, [&](const step *each) {
    const step *outer = host::loop_around(*each);
    while (outer != nullptr && outer->node != loop.node)
      outer = host::loop_around(*outer);
    return outer != nullptr;
  });
}

} // namespace

void remove_waits(survey &program, changes &wanted) {
  const std::vector<candidate> candidates = candidates_in(
      program, "this wait is removed: a later one comes before the host needs anything that it waited for");
  if (candidates.empty())
    return;
  std::vector<const site *> all, needless;
  for (const candidate &each : candidates)
    all.push_back(&each.wait);
  std::size_t trials_left = most_work / program.steps().size();
  take_needless(pending_work(program), all, nullptr, needless, trials_left);
  for (const candidate &each : candidates)
    if (llvm::is_contained(needless, &each.wait))
      program.change(wanted, "wait", each.removal);
}

void sink_waits(survey &program, changes &wanted) {
  const std::string reason = "this wait now follows the loop: the host needs nothing that it waited for until then";
  std::optional<pending_work> work;
  // Waits that are moved together must be judged together, so those of one nest of loops all go to the same place.
  std::map<span, std::pair<const clang::Stmt *, std::vector<const site *>>> nests;
  std::size_t trials_left = most_work / (program.steps().size() + 1);
  const std::vector<candidate> candidates = candidates_in(program, reason);
  for (const candidate &each : candidates) {
    const std::vector<statement> loops = loops_around(program, each.wait);
    for (const statement &loop : loops) {
      auto &[chosen, moved] = nests[loops.front().where];
      const auto replacement = wait_after(program, each.wait, loop);
      if (!replacement || !is_always_in(each.wait, loop) || (chosen != nullptr && chosen != loop.node))
        continue;
      take_needless(work ? *work : work.emplace(program), &each.wait, loop.node, moved, trials_left);
      if (!llvm::is_contained(moved, &each.wait))
        continue;
      chosen = loop.node;
      program.change(wanted, "wait", each.removal);
      wanted.edits.push_back(insert_after(program, loop, {*replacement}, reason));
      break;
    }
  }
}

} // namespace sheath::rewrite::optimise
