// Runs of commands that repeat are recorded, so that the runtime can send each as one.
//
// A recording only holds commands back, and compares them with those of the last run. So it is right anywhere, and what
// is decided here is where it pays: the run must be long enough, and the host must not keep the device waiting.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/pace.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/queues.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

constexpr std::int64_t fewest_commands = 3;

class run_finder {
public:
  run_finder(survey &program, changes &wanted) : program_(program), wanted_(wanted), pace_(program) {
    for (const step *each : program.steps())
      if (each->kind == action::pin)
        pins_.push_back(each);
  }

  /// Looks at each block that holds a repeated command, outermost first, and only at its first call.
  void run() {
    for (const step *command : program_.steps()) {
      if (!host::is_command(*command) || host::loop_around(*command) == nullptr)
        continue;
      for (const auto &[block, within] : blocks_around(submission_of(*command)))
        if (!recorded_.contains(command) && seen_.insert(block).second)
          search(*block, *within);
    }
  }

private:
  using steps = std::vector<const step *>;

  /// Each block with the step, in that block's own function, that leads to `inner`.
  std::vector<std::pair<const clang::CompoundStmt *, const step *>> blocks_around(const step &inner) const {
    std::vector<std::pair<const clang::CompoundStmt *, const step *>> blocks;
    for (const step *at = &inner; at != nullptr; at = at->parent)
      if (at->function != nullptr && (at == &inner || at->kind == action::call))
        for (const clang::Stmt *node = at->node; node != nullptr; node = program_.parent_of(*node, *at->function))
          if (const auto *block = llvm::dyn_cast<clang::CompoundStmt>(node))
            blocks.insert(blocks.begin(), {block, at});
    return blocks;
  }

  /// A copy to or from ordinary host memory cannot be part of a batch.
  bool can_be_batched(const step &command) const {
    const auto is_reachable = [&](const host::region &side) {
      const auto pins_it = [&](const step *pin) { return host::may_overlap(pin->to, side); };
      const host::target *place = side.start.only();
      return side.start.is_null() || llvm::any_of(pins_, pins_it) ||
             (place != nullptr && place->base->kind == host::storage::allocation);
    };
    return is_reachable(command.to) && is_reachable(command.from);
  }

  static bool interrupts(const step *which) {
    const step &at = *which;
    const bool manages_memory = at.kind >= action::allocate && at.kind <= action::unpin && at.callee != nullptr;
    const llvm::StringRef name = portable_callee(at);
    const bool is_hoisted =
        name.starts_with("borrow_") || name.ends_with("_loan") || name == "hand_back" || name == "keep_pinned";
    return at.kind == action::unknown || at.kind == action::clock || at.kind == action::reset ||
           (at.kind == action::library && !is_on_error_path(at)) || (manages_memory && !is_hoisted);
  }

  /// About how many commands the statements give to `queue` that can be part of a batch.
  std::int64_t count_commands(llvm::ArrayRef<steps> statements, const host::object *queue,
                              const step *outer_loop) const {
    std::int64_t count = 0;
    for (const steps &own : statements) {
      for (const step *each : own) {
        if (!host::is_command(*each) || is_first_upload(*each) || queue_of(program_, *each) != queue ||
            !can_be_batched(*each))
          continue;
        const step *loop = host::loop_around(*each);
        const auto counted = loop == outer_loop || each->parent != loop
                                 ? std::nullopt
                                 : as_counted_loop(*loop->node, loop->function->getASTContext());
        count += counted ? counted->rounds : 1;
      }
    }
    return count;
  }

  void search(const clang::CompoundStmt &block, const step &within) {
    const clang::FunctionDecl &function = *within.function;
    const step *call = within.parent;
    while (call != nullptr && call->kind != action::call)
      call = call->parent;
    const auto where = span_of(block.getSourceRange(), function.getASTContext());
    if (call == nullptr || !where || !is_users(block.getBeginLoc(), function.getASTContext()) || has_label(&block) ||
        function.isConstexpr() || program_.is_unfollowed(*where))
      return;
    std::vector<steps> statements(block.size());
    host::for_each_step(call->body, [&](const step &each) {
      if (const auto at = position_of(program_, each, block, function))
        statements[*at].push_back(&each);
    });

    const auto has_command = [&](std::size_t at) {
      return llvm::any_of(statements[at], [](const step *each) { return host::is_command(*each); });
    };
    for (std::size_t begin = 0, end = 0; begin < block.size(); begin = std::max(end, begin + 1)) {
      pace_.restart();
      for (end = begin; has_command(begin) && end < block.size(); ++end)
        if (llvm::any_of(statements[end], interrupts) ||
            !pace_.admits(*block.body_begin()[end], function.getASTContext()))
          break;
      std::size_t last = end;
      while (begin < last && !has_command(last - 1))
        --last;
      // A single call is recorded in the function that it calls.
      if (last > begin + 1 || (last > begin && is_loop(*block.body_begin()[begin])))
        record(block, function, begin, llvm::ArrayRef(statements).slice(begin, last - begin));
    }
  }

  /// An expression for a command's queue that means the same at the start of the run.
  std::optional<std::string> queue_at(const step &command, const clang::FunctionDecl &function,
                                      const span &start) const {
    const host::object *queue = queue_of(program_, command);
    if (queue->kind == host::storage::handle && queue->made_by == nullptr)
      return "sheath::default_queue()";
    const step &outer = submission_of(command);
    const auto *call = llvm::cast<clang::CallExpr>(outer.node);
    const auto where = span_of(call->getSourceRange(), outer.function->getASTContext());
    const auto is_declared_later = [&](const clang::Stmt &each) {
      const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&each);
      const auto declared =
          name == nullptr ? std::nullopt : spelling_of(name->getDecl()->getLocation(), function.getASTContext());
      return declared && declared->file == start.file && declared->begin >= start.begin;
    };
    const clang::Expr *named = object_of(*call);
    if (outer.function != &function || !where || named == nullptr || contains(named, is_declared_later) ||
        where->begin != start.begin)
      return std::nullopt;
    return queue_expression(program_, {*where, call, &function, {&command}});
  }

  void record(const clang::CompoundStmt &block, const clang::FunctionDecl &function, std::size_t begin,
              llvm::ArrayRef<steps> statements) {
    const step &command = **llvm::find_if(statements.front(), [](const step *each) { return host::is_command(*each); });
    const step *loop = host::loop_around(*statements.front().front());
    const host::object *queue = queue_of(program_, command);
    const auto first = as_statement(program_, *block.body_begin()[begin], function);
    const auto last = as_statement(program_, *block.body_begin()[begin + statements.size() - 1], function);
    if (loop == nullptr || queue == nullptr || !queue->in_order || !is_made_once(program_, *queue) || !first || !last)
      return;
    const std::int64_t count = count_commands(statements, queue, loop);
    const auto named = queue_at(command, function, first->where);
    if (count < fewest_commands || !named)
      return;
    for (const steps &own : statements)
      recorded_.insert_range(own);
    const auto is_recording = [](const clang::Stmt &each) {
      const auto *made = llvm::dyn_cast<clang::CXXConstructExpr>(&each);
      return made != nullptr && name_in("sheath", made->getConstructor()->getParent()) == "recording";
    };
    if (contains(function.getBody(), is_recording))
      return;
    const std::string name = program_.fresh_name("run");
    const std::string reason =
        "the commands from here to " + name + ".send() are recorded, and those between two waits are replayed as one";
    program_.change(wanted_, "record",
                    insert_before(program_, *first,
                                  {"sheath::recording<class " + program_.fresh_name(name + "_commands") + "> " + name +
                                   "(" + *named + ");"},
                                  reason));
    wanted_.edits.push_back(insert_after(program_, *last, {name + ".send();"}, reason));
  }

  survey &program_;
  changes &wanted_;
  pace pace_;
  steps pins_;
  llvm::DenseSet<const clang::CompoundStmt *> seen_;
  llvm::DenseSet<const step *> recorded_;
};

} // namespace

void record_runs(survey &program, changes &wanted) { run_finder(program, wanted).run(); }

} // namespace sheath::rewrite::optimise
