#include "verify/contract/resources.hpp"

#include "frontend/contract/marks.hpp"
#include "verify/contract/counterexample.hpp"
#include "verify/contract/fractions.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify::contract {
namespace {

using written::role;

/// Permissions, each with the clause that names it.
struct request {
  portions all{};
  std::vector<unsigned> clauses{};

  bool empty() const { return all.empty(); }
  request among(crowd whom) const {
    request made = *this;
    for (portion &each : made.all)
      each.among = whom;
    return made;
  }
  request changed(substitution change) const {
    request made = *this;
    for (portion &each : made.all)
      each.apply(change);
    return made;
  }
};

/// What a work-item holds.
struct holding {
  term is_inferred{};
  portions has{}, gave{};

  /// From here on, this is so only under a condition.
  void restrict_to(term condition) {
    is_inferred = is_inferred && condition;
    for (portions *each : {&has, &gave}) {
      for (portion &one : *each)
        one.guard = one.guard && condition;
      llvm::erase_if(*each, [](const portion &one) { return one.guard->is_false(); });
    }
  }
};

bool is_same(const portion &a, portion b) {
  substitution renamed;
  for (const auto [mine, theirs] : llvm::zip(a.variables, b.variables))
    renamed.set(theirs, mine);
  b.apply(renamed);
  return llvm::equal(a.variables, b.variables, [](term x, term y) { return x->range == y->range; }) &&
         std::tie(a.guard, a.offset, a.bytes, a.numerator, a.denominator) ==
             std::tie(b.guard, b.offset, b.bytes, b.numerator, b.denominator);
}

/// Takes out of both lists what is in both.
void cancel(request &wanted, portions &held) {
  for (std::size_t index = wanted.all.size(); index-- > 0;) {
    const auto same = llvm::find_if(held, [&](const portion &each) {
      return each.among == wanted.all[index].among && is_same(each, wanted.all[index]);
    });
    if (same == held.end())
      continue;
    held.erase(same);
    wanted.all.erase(wanted.all.begin() + index);
    wanted.clauses.erase(wanted.clauses.begin() + index);
  }
}

/// Follows one region.
class ledger {
public:
  ledger(writers &memory, const subject &on, const ir::kernel &marked, const region &target)
      : memory_(memory), with_(memory.with), past_(memory.past), on_(on), marked_(marked), target_(target) {}

  std::optional<report::finding> check() {
    begin();
    const written::block_set of_contracts = written::blocks_of_contracts(*marked_.function);
    for (const step &each : past_.steps) {
      for (; next_access_ < each.accesses; ++next_access_)
        if (const access &made = past_.run.accesses[next_access_]; made.target == &target_ &&
                                                                   !past_.accesses_of_clauses.contains(next_access_) &&
                                                                   !of_contracts.contains(made.at->getParent()))
          check_access(made, each);
      follow(each);
    }
    end();
    return failure_;
  }

private:
  const written::clause &clause_of(const claim &of) const { return with_.contracts.clauses[of.clause]; }
  bool is_for_launch(const claim &of) const { return clause_of(of).keyword.starts_with("kernel_"); }

  request shares_of(llvm::function_ref<bool(const claim &)> is_wanted, bool in_its_state = true) const {
    request found;
    for (const claim &each : past_.claims) {
      substitution then;
      then.set(with_.now, in_its_state ? each.state : with_.now);
      for (const share &one : is_wanted(each) ? llvm::ArrayRef(each.shares) : llvm::ArrayRef<share>()) {
        if (one.target != &target_)
          continue;
        found.clauses.push_back(each.clause);
        portion &made = found.all.emplace_back(one);
        made.guard = is_for_launch(each) ? made.guard : each.guard && made.guard;
        made.apply(then);
      }
    }
    return found;
  }

  request of_kernel(role is, bool for_launch) const {
    return shares_of([&](const claim &each) {
      return each.is_of_kernel && clause_of(each).is == is && is_for_launch(each) == for_launch;
    });
  }

  /// `complaint` has `{}` for the element.
  void ask(const place &at, request wanted, std::optional<portions> held, const portions &spent,
           llvm::StringRef complaint) {
    if (held && spent.empty() && wanted.clauses.size() == wanted.all.size())
      cancel(wanted, *held);
    if (failure_ || wanted.empty() || at.guard->is_false())
      return;
    const std::optional<shortfall> found = find_shortfall(memory_, {at, wanted.all, spent, std::move(held)});
    if (!found)
      return;
    const written::clause *source =
        wanted.clauses.empty() ? nullptr : &with_.contracts.clauses[wanted.clauses[found->index]];
    const auto [before, after] = complaint.split("{}");
    const std::string element = element_text(
        target_, found->values ? with_.terms.constant(evaluate(found->offset, *found->values)) : found->offset);
    std::string text = (before + element + after).str() + (source != nullptr ? ", by '" + source->text + "'" : "");
    if (found->values)
      text += ", " + describe_launch(with_, marked_, on_.arguments, *found->values,
                                     !past_.is_alone && wanted.all[found->index].among == crowd::own);
    failure_ = {"verify.permission", found->values ? report::severity::violated : report::severity::undecided,
                found->values ? text : "cannot rule out that " + text,
                source != nullptr ? source->where : place_of(at.at, marked_)};
  }

  static place under(place at, term condition) {
    at.guard = at.guard && condition;
    return at;
  }

  /// What all the work-items have at a place must be within what their group was given.
  void ask_of_group(const place &at, const request &wanted, llvm::StringRef complaint) {
    const bool is_groups = owned_ && owned_->front().among == crowd::group;
    ask(at, wanted.among(is_groups ? crowd::group : crowd::launch), owned_, {}, complaint);
  }

  void justify(const place &at, const request &wanted, llvm::StringRef complaint) {
    ask(under(at, !now_.is_inferred), wanted, now_.has, now_.gave, complaint);
    ask_of_group(under(at, now_.is_inferred), wanted, complaint);
  }

  void begin() {
    const request each = of_kernel(role::precondition, false), whole = of_kernel(role::precondition, true);
    invariant_ = of_kernel(role::kernel_invariant, true);
    place start;
    start.guard = with_.terms.truth(true);
    for (const claim &one : past_.claims)
      if (one.is_of_kernel && clause_of(one).is != role::postcondition)
        start.position = one.position + 1;
    ask(start, whole, std::nullopt, {}, "the kernel requires more of {} than there is");
    request all = each.among(crowd::launch);
    llvm::append_range(all.all, invariant_.all);
    llvm::append_range(all.clauses, invariant_.clauses);
    ask(start, all, whole.empty() ? std::nullopt : std::optional(whole.all), {},
        past_.is_alone ? "the function requires more of {} than there is"
                       : "the work-items together require more of {} than the kernel has");
    if (target_.space != memory::local && (!each.empty() || !whole.empty()))
      owned_ = each.empty() ? whole.all : each.among(crowd::group).all;
    now_ = {with_.terms.truth(each.empty()), each.all};
  }

  void end() {
    place last = past_.steps.back();
    last.guard = with_.terms.truth(true);
    const request each = of_kernel(role::postcondition, false);
    justify(last, each, "a work-item ends with less of {} than it promises");
    std::optional<portions> left = each.empty() ? owned_ : each.all;
    if (left && (!each.empty() || left->front().among == crowd::group)) {
      left = request{*left}.among(crowd::launch).all;
      llvm::append_range(*left, invariant_.all);
    }
    ask(last, of_kernel(role::postcondition, true), left, {},
        "the work-items end with less of {} than the kernel promises");
  }

  void check_access(const access &made, place at) {
    static_cast<moment &>(at) = made;
    const bool needs_all = made.kind == use::write;
    if (!checked_.insert({made.guard, made.offset, made.bytes, static_cast<int>(made.kind)}).second)
      return;
    const term one = with_.terms.constant(1);
    const request wanted{
        {{{with_.terms.truth(true), {}, &target_, made.offset, made.bytes, needs_all ? one : -one, one}}}};
    const auto with_invariant = [&](portions held) {
      llvm::append_range(held, made.is_atomic() ? invariant_.all : portions());
      return held;
    };
    const std::string complaint = std::string("the contract gives no permission for this ") +
                                  (made.is_atomic() ? "atomic on"
                                   : needs_all      ? "write of"
                                                    : "read of") +
                                  " {}";
    ask(under(at, !now_.is_inferred), wanted, with_invariant(now_.has), now_.gave, complaint);
    if (owned_)
      ask(under(at, now_.is_inferred), wanted, with_invariant(*owned_), {}, complaint);
  }

  bool is_fenced(std::size_t fences) const {
    return (fences & (target_.space == memory::local ? abi::fence_local : abi::fence_global)) != 0;
  }

  void replace(term condition, holding next) {
    now_.restrict_to(!condition);
    next.restrict_to(condition);
    now_.is_inferred = now_.is_inferred || next.is_inferred;
    llvm::append_range(now_.has, next.has);
    llvm::append_range(now_.gave, next.gave);
    checked_.clear();
  }

  void follow(const step &each) {
    const scope *around =
        each.is == step::kind::open || each.is == step::kind::close ? &past_.scopes[each.index] : nullptr;
    if (each.is == step::kind::barrier && open_barriers_ > 0) {
      fences_ |= each.index;
    } else if (each.is == step::kind::barrier && is_fenced(each.index)) {
      replace(each.guard, {with_.terms.truth(true)});
    } else if (each.is == step::kind::claim) {
      if (const claim &said = past_.claims[each.index]; !said.is_of_kernel && !clause_of(said).is_of_barrier)
        justify(each, shares_of([&](const claim &other) { return &other == &said; }),
                "a work-item has less of {} than it needs here");
    } else if (around != nullptr && around->is == scope::kind::barrier) {
      open_barriers_ += each.is == step::kind::open ? 1 : -1;
      if (open_barriers_ == 0)
        pass_barrier(*around, each);
    } else if (around != nullptr && around->is == scope::kind::loop && around->has_barrier) {
      each.is == step::kind::open ? enter_loop(*around) : leave_loop(*around);
    }
  }

  void pass_barrier(const scope &barrier, const place &at) {
    const auto side = [&](role is) {
      return shares_of([&](const claim &each) {
        return barrier.contains(each.position) && clause_of(each).is_of_barrier && clause_of(each).is == is;
      });
    };
    const request given = side(role::precondition), taken = side(role::postcondition);
    const bool redistributes = is_fenced(std::exchange(fences_, 0));
    const llvm::StringRef excess = redistributes ? "this barrier hands out more of {} than there is"
                                                 : "this barrier has no fence for {}, but changes who holds it";
    if (given.empty()) {
      if (redistributes)
        ask_of_group(at, taken, excess);
      else
        justify(at, taken, excess);
      if (redistributes)
        replace(at.guard, {with_.terms.truth(taken.empty()), taken.all});
      return;
    }
    justify(at, given, "a work-item hands in more of {} than it has");
    const crowd whom = redistributes ? crowd::group : crowd::own;
    ask(at, taken.among(whom), given.among(whom).all, {}, excess);
    holding next = now_;
    request rest = given;
    cancel(rest, next.has);
    llvm::append_range(next.gave, rest.all);
    next.restrict_to(!now_.is_inferred);
    llvm::append_range(next.has, taken.all);
    replace(at.guard, std::move(next));
  }

  /// Those of the claims that the loop's body starts with.
  request invariants_of(const scope &loop, bool in_its_state) const {
    return shares_of(
        [&](const claim &each) {
          return loop.start.position < each.position && each.position <= loop.start.position + loop.invariants;
        },
        in_its_state);
  }

  void enter_loop(const scope &loop) {
    const request kept = invariants_of(loop, true);
    justify(loop.start, invariants_of(loop, false).changed(loop.on_entry(with_)),
            "a work-item enters the loop with less of {} than it needs");
    replace(loop.start.guard, {with_.terms.truth(kept.empty()), kept.all});
  }

  void leave_loop(const scope &loop) {
    justify(loop.last, invariants_of(loop, false).changed(loop.on_repeating(with_)),
            "a work-item ends an iteration with less of {} than the next needs");
    substitution last;
    last.set(loop.counter, loop.count);
    now_.is_inferred = last(now_.is_inferred);
    for (portion &each : llvm::concat<portion>(now_.has, now_.gave))
      each.apply(last);
    checked_.clear();
  }

  writers &memory_;
  logic &with_;
  const history &past_;
  const subject &on_;
  const ir::kernel &marked_;
  const region &target_;
  std::optional<portions> owned_; ///< by the group or the launch; all of the region if the contract does not say
  request invariant_;
  holding now_;
  llvm::DenseSet<std::tuple<term, term, term, int>> checked_; ///< accesses, since `now_` changed
  std::size_t next_access_ = 0, fences_ = 0;
  int open_barriers_ = 0;
  std::optional<report::finding> failure_;
};

} // namespace

std::vector<report::finding> check_resources(writers &memory, const subject &on, const ir::kernel &marked) {
  llvm::SmallSetVector<const region *, 8> named;
  for (const claim &each : memory.past.claims)
    for (const share &one : each.shares)
      named.insert(one.target);
  std::vector<report::finding> findings;
  for (const region *each : named)
    if (std::optional<report::finding> found = ledger(memory, on, marked, *each).check())
      findings.push_back(std::move(*found));
  return findings;
}

} // namespace sheath::verify::contract
