#include "verify/host_logic/duties.hpp"

#include "host/claims.hpp"
#include "verify/check/evidence.hpp"
#include "verify/contract/satisfiability.hpp"
#include "verify/parts.hpp"

namespace sheath::verify::host_logic {
namespace {

using contract::stated;
using host::claim_kind;
using report::severity;

constexpr std::size_t most_blanks = 3;

class clerk {
public:
  clerk(setting &shared, const host::program &model, const host::step &at, party &owner, term guard,
        meeting::contents held)
      : shared_(shared), at_(at), owner_(owner), guard_(guard), held_(held), met_(shared, model, at, owner) {
    owner.is_reached = true;
    met_.given.guard = guard;
    shared.known.add(met_.given);
  }

  void run() {
    const std::optional<host::claim> claim = host::claim_at(at_);
    if (met_.promises.gap) {
      owner_.has_gap = true;
      if (claim)
        append_new(owner_.findings, {gap_finding(*met_.promises.gap, *owner_.marked)});
    } else if (!claim) {
      launch();
    } else if (claim->kind == claim_kind::exit) {
      check(met_.promises.postconditions);
    } else if (claim->kind == claim_kind::assertion ||
               (claim->kind == claim_kind::entry && !is_called_from_outside(at_))) {
      check(met_.promises.preconditions);
    } else {
      if (claim->kind == claim_kind::entry)
        find_call();
      for (const stated &each : met_.promises.preconditions)
        assume(each, claim->kind == claim_kind::loop_head);
    }
  }

private:
  const frontend::contract::clause &source_of(const stated &clause) const {
    return owner_.file->clauses[clause.clause];
  }

  void launch() {
    for (const stated &each : met_.promises.preconditions)
      if (shared_.with.is_data(each.formula) && !is_about_ghost(each.formula))
        prove(each, guard_ && met_.has_items);
      else if (!each.formula->is_true())
        owner_.passed_over.push_back(each.clause);
    for (const stated &each : met_.promises.postconditions) {
      const term formula = met_.formula_of(each, held_);
      if (!formula.exists())
        continue;
      // One that speaks of what the launch leaves matters only to questions about that.
      std::vector<const version *> about = shared_.memory.in(formula);
      const auto is_new = [&](const version *one) { return one->made_at == &at_; };
      if (llvm::any_of(about, is_new))
        llvm::erase_if(about, std::not_fn(is_new));
      if (!about.empty())
        shared_.known.add({guard_ && met_.is_valid, formula, &owner_}, about);
    }
  }

  bool is_about_ghost(term formula) const {
    return llvm::any_of(subterms(formula), [&](term part) { return shared_.with.unseen.contains(part); });
  }

  void check(llvm::ArrayRef<stated> clauses) {
    for (const stated &each : clauses)
      if (const term formula = prove(each, guard_); formula.exists() && shared_.with.is_data(formula))
        shared_.known.add({guard_, formula, &owner_}, shared_.memory.in(formula));
  }

  report::finding unsatisfiable(const stated &clause, bool is_sure) const {
    const frontend::contract::clause &source = source_of(clause);
    return {"verify.assumption", is_sure ? severity::refused : severity::undecided,
            (is_sure ? "no run of '" : "cannot tell whether any run of '") + owner_.name + "' satisfies '" +
                source.text + "', with all else that is assumed",
            source.where};
  }

  /// A caller outside the input is trusted to meet the preconditions, if any can.
  void find_call() {
    term_list conditions;
    for (const stated &each : met_.promises.preconditions) {
      const term formula = met_.formula_of(each, held_);
      conditions.push_back(formula.exists() ? formula : shared_.with.terms.truth(true));
    }
    if (const auto [is, culprit] = contract::find_launch(shared_.with, conditions); is != answer::possible)
      append_new(owner_.findings, {unsatisfiable(met_.promises.preconditions[culprit], is == answer::impossible)});
  }

  void assume(const stated &clause, bool is_invariant) {
    const term formula = met_.formula_of(clause, held_);
    const frontend::contract::clause &source = source_of(clause);
    if (!formula.exists() || formula->is_true())
      return;
    if (!is_invariant && shared_.known.ask(guard_, !formula).is == verdict::proved)
      return append_new(owner_.findings, {unsatisfiable(clause, true)});
    for (const term each : conjuncts_of(formula))
      shared_.known.add({guard_, each, is_invariant ? &owner_ : nullptr,
                         is_invariant ? std::vector<std::string>() : std::vector{assumption_text(source, owner_)}},
                        shared_.memory.in(each));
  }

  /// Returns the clause's formula if it is proved, and otherwise null.
  term prove(const stated &clause, term guard) {
    const term formula = met_.formula_of(clause, held_);
    const ruling found = formula.exists() ? shared_.known.ask(guard, formula) : ruling();
    party::duty made{finding_for(clause, found.is, found.example), finding_for(clause, verdict::unknown, ""),
                     found.rests_on};
    for (const version *each : llvm::ArrayRef(found.blanks).take_front(found.is == verdict::unknown ? most_blanks : 0))
      if (each->made_at != nullptr && each->made_at->node != nullptr)
        made.failure.related.push_back(
            {host::location_of(*each->made_at), "nothing says what '" + each->bytes->name + "' holds after this"});
    owner_.duties.push_back(std::move(made));
    append_new(owner_.examined, {clause.clause});
    append_new(owner_.assumes, found.assumes);
    if (shared_.with.takes_reals)
      append_new(owner_.assumes, {"floating-point arithmetic is real arithmetic, without rounding, overflow or NaN"});
    return found.is == verdict::proved ? formula : term();
  }

  report::finding finding_for(const stated &clause, verdict is, const std::string &example) const {
    const frontend::contract::clause &source = source_of(clause);
    const severity level = std::array{severity::note, severity::undecided, severity::violated}[static_cast<int>(is)];
    const std::string text = " '" + source.text + "'";
    if (source.is == frontend::contract::role::postcondition || source.keyword == "assert" ||
        source.keyword == "loop_invariant") {
      const std::string title = (source.keyword == "assert"           ? "the assertion"
                                 : source.keyword == "loop_invariant" ? "the loop invariant"
                                                                      : "the postcondition") +
                                text;
      return {"verify.contract", level,
              is == verdict::violated ? title + " is false" + example : "cannot prove " + title, source.where};
    }
    const std::string who = owner_.kernel != nullptr ? "this launch" : "this call";
    return {"verify.precondition",
            level,
            is == verdict::violated ? who + " breaks the precondition" + text + example
                                    : "cannot tell whether " + who + " meets the precondition" + text,
            host::location_of(owner_.kernel != nullptr ? at_ : *at_.parent),
            {{source.where, "the precondition is here"}}};
  }

  setting &shared_;
  const host::step &at_;
  party &owner_;
  const term guard_;
  const meeting::contents held_;
  meeting met_;
};

} // namespace

void discharge(setting &shared, const host::program &model, const host::step &at, party &owner, term guard,
               meeting::contents held) {
  clerk(shared, model, at, owner, guard, held).run();
}

bool is_called_from_outside(const host::step &claim) {
  return claim.parent->node == nullptr && claim.parent->function == nullptr;
}

std::string assumption_text(const frontend::contract::clause &source, const party &owner) {
  return source.text + ", in " + owner.name;
}

} // namespace sheath::verify::host_logic
