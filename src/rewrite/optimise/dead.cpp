// Copies and fills that nothing reads are removed, and so are launches whose every write is overwritten unread.
#include "host/flow.hpp"
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/footprint.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/queues.hpp"

#include <llvm/ADT/BitVector.h>

namespace sheath::rewrite::optimise {
namespace {

/// Which of the candidates' writes may still be in memory.
struct survivors {
  llvm::BitVector writes;

  bool join(const survivors &other) {
    const bool grows = other.writes.test(writes);
    writes |= other.writes;
    return grows;
  }
};

class liveness {
public:
  liveness(survey &program, llvm::ArrayRef<site> candidates) : program_(program), candidates_(candidates) {
    for (const auto [owner, each] : llvm::enumerate(candidates))
      for (const step *command : each.steps)
        for (const host::effect &effect : program.effects_of(*command))
          if (effect.may.writes)
            writes_.push_back({owner, command, effect.bytes});
  }

  /// The candidates that are dead, given that those in `gone` have been removed.
  llvm::BitVector find_dead(const llvm::BitVector &gone) {
    // Proofs cost the most, so they are tried only for what would be dead if every write covered all that it may.
    const llvm::BitVector hopeful = unread(gone, llvm::BitVector(candidates_.size(), true), false);
    llvm::BitVector provable(candidates_.size());
    for (const unsigned each : hopeful.set_bits())
      provable[each] =
          llvm::all_of(candidates_[each].steps, [&](const step *command) { return footprint(*command).has_value(); });
    return provable.none() ? provable : unread(gone, provable, true);
  }

private:
  struct write {
    std::size_t owner = 0;
    const step *command = nullptr;
    host::region bytes{};
  };

  const std::optional<optimise::footprint> &footprint(const step &command) {
    const auto [known, is_new] = footprints_.try_emplace(&command);
    if (is_new)
      known->second = footprint_of(program_, command);
    return known->second;
  }

  bool touches(const step &at, const write &earlier, bool host::permission::*how) {
    return llvm::any_of(program_.effects_of(at), [&](const host::effect &each) {
      return each.may.*how && host::may_overlap(each.bytes, earlier.bytes);
    });
  }

  static bool ends_life(const step &at, const write &earlier) {
    const host::target *gone = at.to.start.only(), *written = earlier.bytes.start.only();
    return at.kind == action::release && gone != nullptr && written != nullptr && gone->base == written->base &&
           !gone->base->many;
  }

  bool needs(const step &at, const write &earlier) {
    const host::target *written = earlier.bytes.start.only();
    if (written == nullptr || written->base->many || written->base->kind == host::storage::caller)
      return true;
    // A launch whose results are merely unused stays, so that it is verified.
    if (earlier.command->kind == action::launch &&
        (at.kind == action::stop ? !is_on_error_path(at) : ends_life(at, earlier)))
      return true;
    return (written->base->exposed && (at.kind == action::stop || program_.has_unfollowed_code())) ||
           touches(at, earlier, &host::permission::reads);
  }

  bool overwrites(const step &at, const write &earlier, bool must_prove) {
    if ((!host::is_command(at) && at.kind != action::write) || !touches(at, earlier, &host::permission::writes))
      return false;
    if (!must_prove)
      return true;
    // The model's write by a library function is one that may happen.
    if (at.kind == action::write || !footprint(at))
      return false;
    const host::target *written = earlier.bytes.start.only();
    return written != nullptr && llvm::all_of(footprint(*earlier.command)->possible, [&](const extent &old) {
             return old.base != written->base || llvm::any_of(footprint(at)->certain, [&](const extent &fresh) {
                      return fresh.base == old.base && fresh.bytes.contains(old.bytes);
                    });
           });
  }

  llvm::BitVector unread(const llvm::BitVector &gone, llvm::BitVector tried, bool must_prove) {
    tried.reset(gone);
    llvm::DenseSet<const step *> absent;
    for (const unsigned each : gone.set_bits())
      absent.insert_range(candidates_[each].steps);
    const auto flags = host::flags_guarding(program_.model(), host::is_command);
    host::run_flow(program_.model(), flags, survivors{llvm::BitVector(writes_.size())},
                   [&](const step &at, survivors &now) {
                     if (absent.contains(&at))
                       return;
                     for (int each = now.writes.find_first(); each >= 0; each = now.writes.find_next(each)) {
                       const write &earlier = writes_[each];
                       if (tried[earlier.owner] && needs(at, earlier))
                         tried.reset(earlier.owner);
                       if (!tried[earlier.owner] || (ends_life(at, earlier) && !at.to.start.maybe_null) ||
                           overwrites(at, earlier, must_prove))
                         now.writes.reset(each);
                     }
                     if (host::is_command(at))
                       for (const auto [index, each] : llvm::enumerate(writes_))
                         if (each.command == &at && tried[each.owner])
                           now.writes.set(index);
                   });
    return tried;
  }

  survey &program_;
  llvm::ArrayRef<site> candidates_;
  std::vector<write> writes_;
  std::map<const step *, std::optional<optimise::footprint>> footprints_;
};

std::string reason_for(const step &command) {
  if (command.kind == action::launch)
    return "this launch is removed: all that it writes is overwritten before it is read";
  return std::string(command.kind == action::copy ? "this copy" : "this fill") +
         " is removed: nothing reads what it writes to " + name_at(command.to);
}

/// Removes the file's own function that a launch calls, if only the launches in `dead` name it.
void remove_kernel_function(const survey &program, const site &launch, llvm::ArrayRef<const site *> dead,
                            changes &wanted) {
  const auto *body = llvm::dyn_cast<clang::CompoundStmt>(launch.first().launch->kernel->getBody());
  const auto *only = body == nullptr || body->size() != 1 ? nullptr : llvm::dyn_cast<clang::Expr>(body->body_front());
  const auto *call = only == nullptr ? nullptr : llvm::dyn_cast<clang::CallExpr>(bare(only));
  const clang::FunctionDecl *kernel = call == nullptr ? nullptr : call->getDirectCallee();
  if (kernel == nullptr || kernel->isExternallyVisible() || kernel->getIdentifier() == nullptr ||
      kernel->getTemplatedKind() != clang::FunctionDecl::TK_NonTemplate || llvm::isa<clang::CXXMethodDecl>(kernel))
    return;
  std::vector<span> declarations, removed;
  for (const clang::FunctionDecl *each : kernel->redecls()) {
    auto where = span_of(each->getSourceRange(), launch.context());
    if (!where || where->file != launch.where.file || !program.is_source(where->file))
      return;
    const token_list &tokens = program.tokens(where->file);
    const token &before = tokens[tokens.at(where->begin) - 1], &after = tokens[tokens.at(where->end)];
    if ((before.directive == 0 && !llvm::is_contained({";", "{", "}", ""}, before.text)) ||
        (!each->isThisDeclarationADefinition() && after != ";"))
      return;
    where->end = each->isThisDeclarationADefinition() ? where->end : after.end();
    declarations.push_back(*where);
  }
  removed = declarations;
  for (const site *each : dead)
    removed.push_back(each->where);
  unsigned mentions = 0;
  for (const span &where : removed)
    for (const token &each : program.tokens(where.file))
      mentions += each == kernel->getName() && where.begin <= each.begin && each.begin < where.end ? 1 : 0;
  if (mentions == program.count_of(kernel->getName()))
    for (const span &where : declarations)
      wanted.edits.push_back({where, {}, "the kernel " + kernel->getNameAsString() + " is no longer launched"});
}

} // namespace

void remove_dead_commands(survey &program, changes &wanted) {
  std::vector<site> candidates =
      program.sites([](const step &each) { return host::is_command(each) && !each.blocking; });
  llvm::erase_if(candidates, [&](const site &each) {
    const auto writes = [](const host::effect &effect) { return effect.may.writes; };
    return is_first_upload(each.first()) || is_interface(each.first().to, each) || !drop_command(program, each, "") ||
           llvm::none_of(program.effects_of(each.first()), writes);
  });
  if (candidates.empty())
    return;
  liveness analysis(program, candidates);
  llvm::BitVector gone(candidates.size());
  for (llvm::BitVector more; (more = analysis.find_dead(gone)).any();)
    gone |= more;

  std::vector<const site *> dead;
  for (const unsigned each : gone.set_bits())
    dead.push_back(&candidates[each]);
  for (const site *each : dead) {
    program.change(wanted, "dead-command", *drop_command(program, *each, reason_for(each->first())));
    if (each->first().kind == action::launch)
      remove_kernel_function(program, *each, dead, wanted);
  }
}

} // namespace sheath::rewrite::optimise
