// Rewrites a term into one that is equal wherever some conditions hold, and has no loads or quantifiers left.
// simplifier.cpp does arithmetic and logic, contents.cpp memory, unfolding.cpp pure functions and quantifiers, and
// floating.cpp floating-point numbers.
#pragma once

#include "verify/contract/writers.hpp"

namespace sheath::verify::contract {

/// Values that are fixed for one case of a proof, or for a counterexample.
struct fixed_values {
  llvm::DenseMap<term, term> atoms{};
  /// With this, all is to become constant: it gives what an element holds at the start.
  std::function<term(term)> contents{};
  /// Floating-point numbers are as on one device, which keeps denormals, and are compared by their bits.
  bool seeks_launch = false;
};

class simplifier {
public:
  simplifier(writers &memory, llvm::ArrayRef<term> known, fixed_values fixed = {});

  term operator()(term value) { return rewrite(value, 0); }

  /// Takes a simplified condition as true from now on.
  void learn(term condition);
  /// Replaces a simplified atom from now on. `value` must equal it, and not mention it.
  void define(term atom, term value);

  /// For an equation between words, the same as a congruence, with what cancels left out. Otherwise null.
  term as_congruence(term equation);
  /// One step of a pure function's recursion, for one of its simplified applications.
  term unfolded(term call) {
    return rewrite(with_.meaning_of(call).callee->applied_to(call->operands)(with_.meaning_of(call).callee->body), 0);
  }
  /// `call` in terms of `anchor`, which is a few steps down its recursion, or without one, of where that ends. Or null.
  term telescoped(term call, term anchor);
  interval range_of(term value) { return estimate().range(value); }
  bool is_sure(term condition);

  /// Whether it has run out of work. Its results may then not be given to the solver.
  bool is_exhausted() const { return with_.terms.work() > last_work_ || *is_too_deep_; }
  void allow_work(std::uint64_t units) { last_work_ = with_.terms.work() + units; }

private:
  /// Who reads, and when.
  struct viewpoint {
    const region *target;
    unsigned bits;
    item reader;
    term_list counters;
    std::size_t origin; ///< the position of the load
    term offset;
  };

  // simplifier.cpp. With `bits`, the result may differ by a multiple of 2 to that power.
  term rewrite(term value, unsigned bits);
  term rewrite_node(term value, unsigned bits);
  term rewrite_sum(term sum, unsigned bits);
  term rewrite_product(term product, unsigned bits);
  term rewrite_division(term division, unsigned bits);
  term rewrite_conjunction(term conjunction);
  term rewrite_comparison(term comparison);
  term rewrite_application(term application, unsigned bits);
  term chosen(term condition, llvm::function_ref<term()> if_true, llvm::function_ref<term()> if_false, unsigned bits);
  term guarded(term condition, term value);
  term whole_part(term dividend, term divisor);
  term decided(term condition);
  term tidied_under(term condition, term value, unsigned bits);
  bool has_open_division(term value);
  simplifier given(term condition) const;
  estimator &estimate();
  term_list rewrite_all(llvm::ArrayRef<term> values);

  // contents.cpp
  term rewrite_load(term load, unsigned bits);
  term word_in(term state, const region &target, term offset, unsigned bits);
  term word_before(std::size_t position, const viewpoint &from);
  term initial_word(const viewpoint &from);
  term after_store(llvm::ArrayRef<cell> parts, const viewpoint &from);
  bool is_uncontended(const cell &written, const viewpoint &from);
  term after_atomics(const cell &written, const viewpoint &from, term before);
  term from_table(std::size_t loop, llvm::ArrayRef<cell> inside, const viewpoint &from, term limit);
  term after_loop(std::size_t loop, llvm::ArrayRef<cell> inside, const viewpoint &from, term unknown);
  term left_by_loop(std::size_t loop, llvm::ArrayRef<cell> inside, const viewpoint &from, bool has_ended);
  struct writer;
  writer guessed_writer(const cell &written, std::size_t fixed, const viewpoint &from);
  writer any_writer(const cell &written, std::size_t fixed, const viewpoint &from, term distinction = {});
  std::vector<writer> possible_writers(const cell &written, const viewpoint &from);
  term hits(const cell &written, const writer &by, const viewpoint &from);
  term stored_by(const cell &written, const writer &by, const viewpoint &from);
  term unknown_word(llvm::StringRef when, std::size_t position, std::size_t depth, const viewpoint &from);
  term canonical_state(term state, const definition &callee, llvm::ArrayRef<term> arguments);

  // unfolding.cpp
  term rewrite_call(term call, unsigned bits);
  bool surely_ends(const definition &callee, llvm::ArrayRef<term> arguments, unsigned &steps, unsigned &doubtful_steps);
  term rewrite_quantifier(term quantifier);

  // floating.cpp
  term rewrite_floating(term operation);
  term as_real(term bits, const llvm::Type *type);

  writers &memory_;
  logic &with_;
  const history &past_;
  fixed_values fixed_;
  term_list known_;
  llvm::DenseSet<term> truths_;
  llvm::DenseMap<term, interval> bounds_;
  std::optional<estimator> estimator_;
  llvm::DenseMap<std::pair<term, unsigned>, term> results_;
  std::map<std::vector<std::uintptr_t>, term> words_;
  llvm::DenseMap<term, bool> open_divisions_, ends_;
  llvm::DenseMap<std::size_t, unsigned> tables_in_use_;
  unsigned depth_ = 0, generation_ = 0;
  std::uint64_t last_work_;
  // These are shared with the simplifiers that `given` makes.
  std::shared_ptr<bool> is_too_deep_ = std::make_shared<bool>(false);
  std::shared_ptr<unsigned> questions_ = std::make_shared<unsigned>(0);
};

} // namespace sheath::verify::contract
