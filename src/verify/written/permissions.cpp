#include "verify/written/permissions.hpp"

#include "verify/term/traversal.hpp"
#include "verify/written/sketch.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::verify::written {
namespace {

using events = llvm::ArrayRef<event>;

/// One element for each value of some variables.
struct need {
  term index, reads, writes; ///< the last two are conditions
  term_list variables;
};

bool mentions(term whole, term part) { return subterms(whole).contains(part); }

/// Gathers what a work-item needs of one buffer, from some place on.
class collector {
public:
  collector(term_store &terms, const buffer &target, term known, bool stops_at_barriers)
      : terms_(terms), target_(target), known_(known), stops_(stops_at_barriers), goes_on_(terms.truth(true)) {}

  std::vector<need> needs;
  bool is_whole = true;

  void pass(events all) {
    for (const event &each : all) {
      if (each.is == event::kind::barrier && stops_)
        goes_on_ = goes_on_ && !relative_to(now_(each.guard), known_);
      else if (each.is == event::kind::loop && stops_ && each.has_barrier())
        enter(each, &event::variable::first);
      else if (each.is == event::kind::loop)
        pass_every_round(each);
      else if (each.target == &target_)
        add(each);
    }
  }

  /// Goes through a loop that has a barrier, as far as that. Its variables have the values of `which`.
  void enter(const event &loop, term event::variable::*which) {
    for (const auto &[name, value] : llvm::map_to_vector(
             loop.variables, [&](const event::variable &each) { return std::pair(each.name, now_(each.*which)); }))
      values_[name] = value;
    now_ = {};
    for (const auto &[name, value] : values_)
      now_.set(name, value);
    pass(loop.body);
  }

private:
  void pass_every_round(const event &loop) {
    around_.push_back(&loop);
    pass(loop.body);
    around_.pop_back();
  }

  /// Returns the variable to bind, and adds its range. To count rounds suits the prover best, but two large counts may
  /// give one index, which only a read can bear.
  term quantify(const event::variable &each, bool only_reads, term &index, term_list &tests) {
    const term step = now_(each.next - each.name), first = now_(each.first);
    if (mentions(step, each.name) || step->is_opaque || first->is_opaque)
      return each.name;
    if (!only_reads || (step->is_constant() && magnitude(step->value) == 1)) {
      const wide sign = step->range.high < 0 ? -1 : 1;
      const term gone = (each.name - first) * sign;
      tests.push_back(gone >= 0 && equal(modulo(gone, step * sign), 0));
      return each.name;
    }
    term &round = rounds_[each.name];
    if (!round.exists())
      round = terms_.symbol(
          {.name = to_string(each.name) + "_steps", .range = each.name->range, .varies = variation::item});
    substitution counted;
    counted.set(each.name, first + round * step);
    index = counted(index);
    llvm::transform(tests, tests.begin(), std::ref(counted));
    tests.push_back(round >= 0);
    return round;
  }

  void add(const event &access) {
    term_list tests = conjuncts_of(goes_on_ && relative_to(now_(access.guard), known_));
    llvm::erase_if(tests, [](term each) { return each->is_opaque; });
    if (conjoin(terms_, tests)->is_false())
      return;
    term index = access.index.exists() ? now_(access.index) : term();
    if (!index.exists() || index->is_opaque) {
      is_whole = false;
      return;
    }
    term_list variables;
    for (const event *loop : llvm::reverse(around_)) {
      for (const event::variable &each : loop->variables) {
        if (mentions(index, each.name))
          variables.insert(variables.begin(), quantify(each, access.is == event::kind::read, index, tests));
        else
          llvm::erase_if(tests, [&](term test) { return mentions(test, each.name); });
      }
    }
    auto same =
        llvm::find_if(needs, [&](const need &each) { return each.index == index && each.variables == variables; });
    if (same == needs.end())
      same = needs.insert(same, {index, terms_.truth(false), terms_.truth(false), variables});
    term &when = access.is == event::kind::write ? same->writes : same->reads;
    const term more = conjoin(terms_, tests);
    when = plainly_implies(more, when) ? when : plainly_implies(when, more) ? more : when || more;
  }

  term_store &terms_;
  const buffer &target_;
  const term known_;
  const bool stops_;
  term goes_on_; ///< whether no barrier has been met
  llvm::MapVector<term, term> values_;
  llvm::DenseMap<term, term> rounds_;
  substitution now_;
  std::vector<const event *> around_;
};

std::string element_text(const buffer &target, term index) {
  std::string text = target.name;
  for (const wide row : target.rows) {
    polynomial own;
    const polynomial all(index);
    own.constant = all.constant / row;
    for (const auto &[part, coefficient] : all.parts)
      if (coefficient % row == 0)
        own.add(part, coefficient / row);
    const term subscript = own.build(*index->store);
    text += '[' + to_string(subscript) + ']';
    index = index - subscript * row;
  }
  return text;
}

class clause_writer {
public:
  clause_writer(const ir::kernel &kernel, const sketch &whole, const buffer &target)
      : terms_(*whole.terms), target_(target), result{target.name} {
    collector all(terms_, target, terms_.truth(true), false);
    all.pass(whole.events);
    const bool is_written = llvm::any_of(all.needs, [](const need &each) { return !each.writes->is_false(); });
    const bool has_barrier = llvm::any_of(whole.events, std::mem_fn(&event::has_barrier));
    // Permissions need not change hands unless work-items use each other's elements.
    if (!has_barrier || (!target.is_local && (!is_written || all.needs.size() == 1))) {
      write(all, clause::owner::kernel, kernel.where, "context");
    } else {
      collector first(terms_, target, terms_.truth(true), true);
      first.pass(whole.events);
      write(first, clause::owner::kernel, kernel.where, "requires");
      write_phases(whole.events);
    }
    if (!is_whole_)
      result.clauses.clear();
  }

private:
  /// A loop, and what follows it.
  struct frame {
    const event *loop;
    events rest;
  };

  void write_phases(events all) {
    for (const auto [position, each] : llvm::enumerate(all)) {
      if (!each.has_barrier())
        continue;
      const bool is_loop = each.is == event::kind::loop;
      collector next(terms_, target_, each.guard, true);
      next.pass(each.body);
      next.pass(all.drop_front(position + 1));
      for (const frame &outer : llvm::reverse(frames_)) {
        next.enter(*outer.loop, &event::variable::next);
        next.pass(outer.rest);
      }
      write(next, is_loop ? clause::owner::loop : clause::owner::barrier, each.where,
            is_loop ? "loop_invariant" : "ensures");
      frames_.push_back({&each, all.drop_front(position + 1)});
      write_phases(each.body);
      frames_.pop_back();
    }
  }

  void write(const collector &found, clause::owner of, const report::location &where, const std::string &keyword) {
    is_whole_ &= found.is_whole;
    for (const need &each : found.needs) {
      const term only_reads = plainly_implies(each.reads, each.writes)
                                  ? terms_.truth(false)
                                  : each.reads && !relative_to(each.writes, each.reads);
      for (const auto &[condition, amount] : {std::pair(each.writes, "write"), {only_reads, "read"}}) {
        std::string text = "Perm(&" + element_text(target_, each.index) + ", " + amount + ')';
        if (!each.variables.empty())
          text = "(\\forall* int " +
                 llvm::join(llvm::map_range(each.variables, [](term one) { return to_string(one); }), ", ") + "; " +
                 to_string(condition) + "; " + text + ')';
        else if (!condition->is_true())
          text = to_string(condition) + " ==> " + text;
        if (!condition->is_false())
          result.clauses.push_back({of, where, keyword + ' ' + text + ';'});
      }
    }
  }

  term_store &terms_;
  const buffer &target_;
  std::vector<frame> frames_;
  bool is_whole_ = true;

public:
  permissions result;
};

bool uses(events all, const buffer &target) {
  return llvm::any_of(all, [&](const event &each) { return each.target == &target || uses(each.body, target); });
}

} // namespace

std::vector<permissions> propose_permissions(const ir::kernel &kernel) {
  const sketch whole = sketch_of(kernel);
  std::vector<permissions> all;
  for (const buffer &each : whole.buffers)
    if (uses(whole.events, each))
      all.push_back(clause_writer(kernel, whole, each).result);
  return all;
}

} // namespace sheath::verify::written
