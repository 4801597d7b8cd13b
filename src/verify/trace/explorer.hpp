// The machine that makes a trace. It runs each block once, under the condition that the work-item gets there, and
// merges paths where they join. control.cpp, loops.cpp, values.cpp, memory.cpp and calls.cpp each define a part.
#pragma once

#include "verify/trace/floats.hpp"
#include "verify/trace/recurrences.hpp"
#include "verify/trace/structure.hpp"

#include <llvm/IR/Operator.h>

namespace sheath::verify {

class explorer {
public:
  /// The kernel is taken to write no region but those of `written`.
  explorer(const ir::kernel &kernel, world &launch, llvm::ArrayRef<term> arguments, const trace_options &how,
           const llvm::DenseSet<const region *> &written);

  explorer(const explorer &) = delete;
  virtual ~explorer() = default;

  trace run();

  /// The regions whose contents the trace takes to be constant.
  const llvm::DenseSet<const region *> &taken_as_constant() const { return taken_as_constant_; }

protected:
  /// A way into a block. It carries the clocks, and then the scalars of the block's phis that matter.
  struct edge {
    const llvm::BasicBlock *to = nullptr;
    term guard{};
    term_list carried{};
  };

  struct iteration {
    std::optional<edge> back{};
    std::vector<edge> exits{};
  };

  /// One of the regions that an address may be in.
  struct pointee {
    term condition;
    const region *target;
    term offset;
  };

  // The prover of contracts follows a run through these, and through `run_iteration`.
  /// Returns whether it has run the instruction in the explorer's place.
  virtual bool intercept(const llvm::Instruction &) { return false; }
  /// How often to run the header of a loop that has been probed, if it is to be unrolled.
  virtual std::optional<unsigned> unrolled_count(const llvm::Loop &loop, recurrences &system);
  /// Follows the arbitrary iteration of a loop that is not unrolled. `count` is the counter's last value.
  virtual void note_summary(const recurrences &, const iteration &, term /*count*/) {}

  // control.cpp
  void run_members(const llvm::Loop *loop);
  void run_block(const edge &entry);
  void leave(const llvm::Instruction &terminator);
  void follow(const llvm::BasicBlock &from, const llvm::BasicBlock &to, term condition);
  edge merged(llvm::ArrayRef<edge> ways);
  term_list merged_values(llvm::ArrayRef<term> guards, llvm::ArrayRef<term_list> values);
  moment now(const llvm::Instruction &instruction) const;
  void give_up(const llvm::Instruction *at, std::string what);

  // loops.cpp
  void run_loop(const llvm::Loop &loop, const edge &entry);
  virtual iteration run_iteration(const llvm::Loop &loop, term guard, llvm::ArrayRef<term> carried);
  std::vector<carried_value> carried_values(const llvm::Loop &loop, const edge &entry);
  bool probe(const llvm::Loop &loop, recurrences &system);
  void unroll(const llvm::Loop &loop, edge entry, unsigned count);
  void summarise(const llvm::Loop &loop, const recurrences &system);
  void add_loop_meetings(const moment &start, std::size_t first_meeting, term again);
  void leave_loop(const llvm::Loop &loop, const recurrences &system, std::size_t first_fact, std::vector<edge> exits,
                  substitution &last);

  // values.cpp
  term_list value_of(const llvm::Value &value);
  term scalar_of(const llvm::Value &value) { return value_of(value).front(); }
  term_list constant_value(const llvm::Constant &constant);
  term_list arbitrary_value(llvm::Type *type);
  term_list pure_value(llvm::StringRef name, llvm::Type *type, llvm::ArrayRef<term> arguments);
  term_list compute(const llvm::User &operation);
  term_list by_element(const llvm::User &operation, llvm::ArrayRef<const llvm::Value *> operands);
  term scalar_operation(const llvm::User &operation, llvm::ArrayRef<term> operands);
  term address_of(const llvm::GEPOperator &element);
  term_list reinterpreted(const llvm::Value &source, llvm::Type *type);
  term_list rearranged(const llvm::Instruction &operation);

  // obligations.cpp
  void oblige(const llvm::Instruction &operation, hazard kind, term value, interval allowed);
  /// Returns whether it has also computed the result.
  bool record_obligations(const llvm::Instruction &operation);

  // memory.cpp
  void find_pointees(term address, term condition, std::vector<pointee> &found);
  std::vector<pointee> pointees_of(term address);
  void touch(const llvm::Instruction &instruction, const llvm::Value &address, term bytes, use kind, term stored = {});
  void access_memory(const llvm::Instruction &instruction);
  term_list load(term address, llvm::Type *type, bool is_unsigned);
  term read(const region &from, term offset, llvm::Type *type, bool is_unsigned);
  term read_member(const region &from, term offset, llvm::Type *type);
  term read_table(const region &from, term offset, unsigned bytes, interval range);

  // calls.cpp
  void run_call(const llvm::CallBase &call);
  term run_builtin(const llvm::CallBase &call);
  void pass_barrier(const llvm::CallBase &call, bool is_group);
  void annotate(const llvm::CallBase &call, bool is_precondition);
  term in_other_item(term value, unsigned bits);

  // copies.cpp
  term start_copy(const llvm::CallBase &call);
  void await_copies(const llvm::CallBase &call);

  const ir::kernel &kernel_;
  world &launch_;
  term_store &terms_;
  const trace_options how_;
  const llvm::DenseSet<const region *> &written_;
  structure shape_;
  path at_;
  floats floats_;
  trace result_;

  clocks phase_;
  llvm::DenseMap<const llvm::Value *, term_list> values_;
  llvm::DenseMap<const llvm::BasicBlock *, term> guards_;
  llvm::MapVector<const llvm::BasicBlock *, std::vector<edge>> pending_;
  llvm::DenseSet<const region *> taken_as_constant_;
  /// The functions for what written regions hold, by width and scale, since the last write, barrier or loop boundary.
  llvm::DenseMap<std::tuple<const region *, unsigned, unsigned>, unsigned> unchanged_;
  llvm::DenseSet<term> carried_pointers_;
  llvm::DenseMap<term, term_list> event_counters_; ///< of the loops in which each event was made
  wide events_made_ = 0;
  unsigned probes_ = 0; ///< how many of the loops around are only being probed, so that nothing is recorded
  unsigned copies_ = 1; ///< how often unrolling repeats the current block
  std::size_t steps_ = 0;
  const std::uint64_t first_work_ = terms_.work();
};

/// Adds the regions that a trace writes. Returns whether it had taken one of them to be constant.
bool note_writes(const trace &run, const world &launch, const llvm::DenseSet<const region *> &taken_as_constant,
                 llvm::DenseSet<const region *> &written);

/// The function for what a region holds, read as `bits` at multiples of `scale` bytes.
declaration contents_of(const region &from, unsigned bits, unsigned scale, bool is_unsigned);

} // namespace sheath::verify
