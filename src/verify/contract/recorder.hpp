// The explorer that makes a history. recorder.cpp follows memory and loops, and clauses.cpp the marks.
#pragma once

#include "frontend/contract/marks.hpp"
#include "verify/contract/history.hpp"
#include "verify/trace/explorer.hpp"

namespace sheath::verify::contract {

class recorder : public explorer {
public:
  recorder(logic &with, const ir::kernel &marked, llvm::ArrayRef<term> arguments, const recording &wanted,
           const llvm::DenseSet<const region *> &written);

  history record();

private:
  /// A function with annotations that is being run.
  struct frame {
    int function = 0;
    bool is_kernel = false;
    bool is_inert = false; ///< it is only probed, or a clause calls it
    term entry{};          ///< the state that `\old` means
    clocks phase{};
    std::size_t scope = 0, first_store = 0;
    std::vector<claim> postconditions{};
    std::map<int, term_list> outputs{};
  };

  // recorder.cpp
  bool intercept(const llvm::Instruction &instruction) override;
  std::optional<unsigned> unrolled_count(const llvm::Loop &loop, recurrences &system) override;
  iteration run_iteration(const llvm::Loop &loop, term guard, llvm::ArrayRef<term> carried) override;
  void note_summary(const recurrences &system, const iteration &any, term count) override;

  place here(const llvm::Instruction *at) const;
  void add_step(step::kind is, std::size_t index, const llvm::Instruction *at);
  std::size_t open_scope(scope::kind is, const llvm::Instruction *at);
  void close_scope(std::size_t index, const llvm::Instruction *at);
  term current_state();
  const frame *frame_of_old() const;
  term state_for_loads();
  void add_reads(std::size_t first);
  term_list own_values() const;
  bool is_pure_function() const { return wanted_.of == recording::subject::pure_function; }

  bool is_aligned(const llvm::Value &address, llvm::Align promised, unsigned bits);
  bool run_load(const llvm::LoadInst &load);
  bool is_first_value(const region &target) const;
  term loaded(const llvm::Value &address, std::uint64_t offset, llvm::Type *type, bool is_unsigned);
  void add_stores(const llvm::Instruction &instruction, const llvm::Value &address, std::uint64_t offset, store made);
  void note_store(const llvm::StoreInst &instruction);
  void note_bulk(const llvm::MemIntrinsic &bulk);
  bool run_atomic(const llvm::Instruction &instruction);
  void note_reads(const llvm::CallBase &call, const definition &callee, llvm::ArrayRef<term> arguments);
  bool run_shuffle(const llvm::CallBase &call);
  bool run_other_call(const llvm::CallBase &call);
  bool run_arithmetic(const llvm::Instruction &instruction);

  // clauses.cpp
  term_list run_mark(const llvm::CallBase &call, written::mark which);
  void enter(const llvm::CallBase &call);
  term_list leave_function(const llvm::CallBase &call);
  void hide_results(const frame &left, std::map<int, term_list> &results, const llvm::CallBase &call);
  bool begin_clause(const llvm::CallBase &call);
  void end_clause(const llvm::CallBase &call);
  void add_claim(claim made, const llvm::Instruction *at, bool is_goal, bool is_hint);
  void add_invariant(claim made, const llvm::Instruction &at);
  void add_invariant_goals(const scope &loop, std::size_t first_fact);
  /// Returns the state that the store finds, or null if no kernel invariant speaks of its region.
  term check_kernel_invariants(const llvm::Instruction &at, term address, unsigned bits,
                               llvm::function_ref<term(term)> stored);
  void finish();
  term given(const llvm::CallBase &call);
  term geometry(const llvm::CallBase &call);
  term length(const llvm::CallBase &call);
  void add_share(const llvm::CallBase &call);
  term argument(const llvm::CallBase &call, unsigned index, bool is_signed = true);
  const written::clause &clause_of(const claim &of) const { return logic_.contracts.clauses[of.clause]; }

  logic &logic_;
  const recording wanted_;
  const written::block_set of_contracts_;
  history made_;
  llvm::SmallVector<std::size_t, 2> loops_; ///< the open scopes that are loops
  std::vector<std::size_t> open_;           ///< all open scopes
  std::vector<frame> frames_;
  std::vector<claim> final_claims_, kernel_invariants_;
  std::optional<claim> clause_;               ///< that is being evaluated
  llvm::DenseSet<std::size_t> earlier_reads_; ///< accesses that an `\old` makes at the start of a helper
  std::size_t first_access_ = 0;              ///< of that clause
  unsigned old_depth_ = 0;
  bool are_lanes_in_step_ = true;              ///< all of a sub-group have made the same shuffles
  bool has_stopped_ = false;                   ///< all that was wanted is done, and the gap is only the way out
  std::map<int, std::pair<term, term>> given_; ///< each ghost argument, with the guard under which it was given
  std::size_t last_loop_ = 0;
};

} // namespace sheath::verify::contract
