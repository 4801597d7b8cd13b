// What a kernel with marks does, as one sequence of steps.
//
// A kernel without races or divergent barriers computes the same in every schedule. So all work-items are taken to run
// each step together, and memory has one state before each step. docs/contract-logic.md gives the argument.
#pragma once

#include "verify/contract/logic.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::verify::contract {

struct place : moment {
  std::size_t position = 0;                  ///< how many steps come before it
  llvm::SmallVector<std::size_t, 2> loops{}; ///< the scopes that `counters` belong to
};

struct step : place {
  enum class kind { store, claim, barrier, open, close };

  kind is = kind::store;
  std::size_t index = 0;    ///< of its store, claim or scope; for a barrier, its fences
  std::size_t accesses = 0; ///< how many of the trace's come before it
};

struct store : place {
  const region *target = nullptr;
  term offset{};
  unsigned bytes = 0;
  term value{};  ///< null if it is not known, or if this is a copy or a fill
  term source{}; ///< for a copy, a load of its first byte
  term fill{};   ///< for a fill, its byte
  bool is_atomic = false;
  std::optional<llvm::AtomicRMWInst::BinOp> change{};
  term operand{}; ///< of an atomic, whose `value` is what it stores if no other work-item comes between
  /// From this position on, only a helper's postcondition says what was stored.
  std::size_t hidden_from = SIZE_MAX;
};

/// A permission. `guard` leaves out the condition of reaching its clause.
struct share {
  term guard{};
  term_list variables{}; ///< of the `\forall*` around it
  const region *target = nullptr;
  term offset{}, bytes{};
  term numerator{}, denominator{}; ///< a negative numerator is `read`

  void apply(substitution &change) {
    for (term *part : {&guard, &offset, &numerator, &denominator})
      *part = change(*part);
  }
};

/// One evaluation of a clause.
struct claim : place {
  unsigned clause = 0;
  bool is_of_kernel = false;
  term formula{}; ///< about `logic::now`
  term state{};   ///< what that stands for here
  std::vector<share> shares{};
  std::vector<std::size_t> reads{}; ///< the trace's accesses that it makes outside `\old`
};

struct scope {
  enum class kind { helper, barrier, iteration, loop }; ///< an iteration is one of a loop that is unrolled

  /// A value that a loop carries and that has no closed form.
  struct carried {
    term unknown, first, next;
  };

  kind is = kind::helper;
  place start{};       ///< of the step that opens it
  std::size_t end = 0; ///< the position of the step that closes it
  bool has_barrier = false;
  bool is_hidden = false; ///< a helper that its caller knows only by its postconditions

  // The rest are for a loop.
  term counter{};
  term again{};             ///< whether the iteration is followed by another
  term count{};             ///< the counter's last value
  bool is_monotone = false; ///< `again` in one iteration implies it in the one before
  term leaves{};            ///< whether the iteration is the last
  std::vector<carried> values{};
  place last{};               ///< the end of an iteration that goes on
  std::size_t invariants = 0; ///< how many claims at its head are the hypothesis of an induction
  bool has_invariant_on_memory = false;

  bool contains(std::size_t position) const { return start.position < position && position <= end; }
  /// These turn what is said at the head of an iteration into what is said before the loop, or of the next one.
  substitution on_entry(logic &with) const;
  substitution on_repeating(logic &with) const;
};

/// What a goal asks of its clause.
enum class duty { holds, on_entry, preserved, by_store };

/// A goal or a hypothesis. It is about any work-item that gets to its place, in any iteration.
struct statement : place {
  unsigned clause = 0;
  term formula{};
  duty asks = duty::holds;
  bool is_hint = false;    ///< a hypothesis that the kernel's code implies anyway
  bool is_assumed = false; ///< a hypothesis that nothing proves
};

struct history {
  trace run{};
  std::vector<step> steps{};
  std::vector<store> stores{};
  std::vector<claim> claims{};
  std::vector<scope> scopes{};
  std::vector<statement> goals{}, hypotheses{};
  llvm::DenseSet<const region *> written{};
  llvm::DenseSet<std::size_t> accesses_of_clauses{};
  bool is_alone = false; ///< one work-item runs
  bool is_exact = true;  ///< no loop is summarised, and nothing is hidden
  bool could_unroll_more = false;

  // For a pure function.
  term result{};
  std::vector<definition::call> calls{};

  /// The loops that are open before the step at a position.
  llvm::ArrayRef<std::size_t> loops_at(std::size_t position) const {
    return position < steps.size() ? llvm::ArrayRef(steps[position].loops) : llvm::ArrayRef<std::size_t>();
  }

  /// Makes what is said at a place speak of a work-item in some iterations.
  substitution instance(logic &with, const place &at, const item &ids, llvm::ArrayRef<term> counters) const;
  /// The condition that it gets there.
  term reaches(logic &with, const place &at, const item &ids, llvm::ArrayRef<term> counters) const;
};

/// What an atomic leaves in a word of `bits`.
term changed(logic &with, llvm::AtomicRMWInst::BinOp change, term old, term operand, unsigned bits);

/// Whether one vector of counters comes before another, as far as both go, or else `if_tied`.
term precedes(llvm::ArrayRef<term> mine, llvm::ArrayRef<term> theirs, term if_tied);

/// How many loops are around both places.
inline std::size_t shared_depth(const place &a, const place &b) {
  return std::ranges::mismatch(a.loops, b.loops).in1 - a.loops.begin();
}

struct recording {
  enum class subject { kernel, helper, pure_function };

  subject of = subject::kernel;
  bool unrolls_despite_invariants = false;
  bool hides_helpers = true;
  /// If there is one, it is given each clause of the kernel's own contract at once, and the run ends after the last.
  llvm::function_ref<void(const claim &)> take_clause{};
  /// With this, postconditions are taken too, `\old` means this state, and every buffer may change.
  term before{};
};

/// All the regions that a launch or the host may write.
llvm::DenseSet<const region *> changeable_regions(const world &launch);

/// If the trace has a gap, nothing else of the result may be used.
history record(logic &with, const ir::kernel &marked, llvm::ArrayRef<term> arguments, const recording &how);

} // namespace sheath::verify::contract
