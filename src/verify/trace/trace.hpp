// All that an arbitrary work-item may do, found by running a kernel on terms.
#pragma once

#include "verify/trace/world.hpp"

#include <sheath/abi/builtins.hpp>

#include <llvm/Analysis/LoopInfo.h>

namespace sheath::verify {

/// Where `condition` holds, so does `claim`. It matters only to a question that mentions `owner`, if it has one.
struct fact {
  term condition{}, claim{}, owner{};
  bool is_minor = false; ///< seldom needed, so left out of a first attempt
};

/// A work-item counts the barriers that it has passed, of each of these kinds. Where all of a group pass the same
/// barriers, two accesses are in the same phase exactly if their counts are equal.
enum clock : unsigned { local_clock, global_clock, sub_group_clock, grid_clock, clock_count };
using clocks = std::array<term, clock_count>;

/// One place in the run. A loop that is not unrolled appears once, with a counter for its iteration.
struct moment {
  const llvm::Instruction *at = nullptr;
  term guard{};          ///< whether the work-item gets here
  std::size_t facts = 0; ///< how many of the trace's facts are established by then
  term_list counters{};  ///< of the loops around it, outermost first
};

enum class use { read, write, atomic_read, atomic_write };

/// A permission that the work-item needs.
struct access : moment {
  const region *target = nullptr;
  term offset{}, bytes{};
  use kind = use::read;
  abi::scope scope = abi::scope::system; ///< of an atomic
  clocks phase{};
  term stored{}; ///< null unless the value was asked for and is a scalar

  std::optional<std::size_t> copy{}; ///< which of the trace's copies makes it, in place of the work-item

  bool writes() const { return kind == use::write || kind == use::atomic_write; }
  bool is_atomic() const { return kind == use::atomic_read || kind == use::atomic_write; }
};

/// A place that all of a group, or the lanes of `mask`, must reach together: a barrier, or the way into an iteration
/// of a loop that has one.
struct meeting : moment {
  term mask{};
  bool spans_grid = false; ///< every group must come
  term_list agreed{};      ///< arguments that must be the same for all
};

/// A point in a work-item's run: in an iteration of some loops, and after so many of the trace's accesses.
struct position {
  term_list counters{};
  std::size_t accesses = 0;
};

/// An asynchronous copy, which a whole group starts together.
struct async_copy : moment {
  term event{};
  std::optional<position> completion{}; ///< of a wait for it that is sure to follow
  clocks last_phase{};                  ///< at that wait
};

/// A loop whose iterations pass different numbers of barriers.
struct uneven_loop {
  struct iteration {
    term counter{}, first_phase{};
  };

  const llvm::Loop *loop = nullptr;
  clock kind = local_clock;
  term_list outer_counters{};
  iteration any{}, last{};
  bool always_advances = false;
  std::size_t first_access = 0, end_access = 0; ///< the accesses inside it
};

/// A `__requires` or an `__assume`.
struct annotation : moment {
  term condition{};
  bool is_precondition = false;
};

/// The ways in which an operation on integers can be undefined.
enum class hazard { overflow, division, shift };

/// An operation that is defined only where `value` lies in `allowed`, or for a division, where it is not zero.
struct obligation : moment {
  hazard kind = hazard::overflow;
  term value{};
  interval allowed{};

  term condition() const { return kind == hazard::division ? !equal(value, 0) : within(value, allowed); }
};

/// One run of a loop. Unless it is unrolled, the last of `counters` is its own, and `guard` says whether it goes on.
struct loop_run : moment {
  const llvm::Loop *loop = nullptr;
  std::optional<unsigned> unrolled{}; ///< the most times that it comes round
  bool counts = true;                 ///< whether it tests an integer that it carries
};

struct unmodelled {
  const llvm::Instruction *at = nullptr;
  std::string what{};
};

struct trace {
  std::shared_ptr<const llvm::LoopInfo> loops{};
  std::vector<fact> facts{};
  std::vector<access> accesses{};
  std::vector<meeting> meetings{};
  std::vector<uneven_loop> uneven_loops{};
  std::vector<async_copy> copies{};
  std::vector<annotation> annotations{};
  std::vector<obligation> obligations{};
  std::vector<loop_run> loop_runs{};
  term_list counters{};
  /// If there is one, the trace is incomplete and proves nothing.
  std::optional<unmodelled> gap{};
  bool relies_on_race_freedom = false;
  bool has_unrolled = false;
  bool has_stored_values = false;
  /// For guards: the arithmetic that promises not to overflow, though what it reads from memory, or a hash, may make it.
  std::vector<const llvm::Instruction *> may_overflow{};
};

struct trace_options {
  bool only_annotations = false; ///< leave out accesses and barriers
  bool takes_annotations = true; ///< as facts
  bool with_stored_values = false;
  bool may_unroll = true;
  /// Work-items that read one address at one moment see one value, even in memory that the kernel writes. That is so
  /// up to the first race, and therefore in any proof that there is none.
  bool trusts_shared_reads = true;
  bool exchanges_meet = false; ///< count each shuffle and ballot as a meeting of the whole sub-group
  /// Records obligations, loop runs, and each shuffle and ballot as a meeting of its mask. What follows a signed
  /// operation may then rely on its not having overflowed.
  bool with_obligations = false;
  /// Every load but from a constant table may give anything, and the solver is not asked. So that needs the kernel to
  /// keep clear of `__builtin_unreachable`.
  bool for_guards = false;
  std::uint64_t most_work = 40'000'000; ///< as `term_store::work` counts it
};

/// `arguments` come from `world::bind`.
trace explore(const ir::kernel &kernel, world &launch, llvm::ArrayRef<term> arguments, const trace_options &how);

/// The conditions that are sure to hold under `guard`, for an `estimator`.
term_list known_under(const world &launch, llvm::ArrayRef<fact> facts, term guard);
term_list known_at(const world &launch, const trace &run, const moment &when);

/// The launch's facts, and those of `facts` that bear on `subjects`, as one condition.
term context_of(world &launch, llvm::ArrayRef<fact> facts, llvm::ArrayRef<term> subjects);

} // namespace sheath::verify
