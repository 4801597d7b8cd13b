// Walking, rewriting, evaluating and printing terms.
#pragma once

#include "verify/term/term.hpp"

#include <llvm/ADT/DenseSet.h>

namespace sheath::verify {

/// Gathers the distinct subterms of terms, each after its operands.
class subterms {
public:
  subterms() = default;
  explicit subterms(term root) { add(root); }

  void add(term root);
  bool contains(term part) const { return seen_.contains(part); }
  std::size_t size() const { return found_.size(); }
  term operator[](std::size_t index) const { return found_[index]; }
  auto begin() const { return found_.begin(); }
  auto end() const { return found_.end(); }

private:
  llvm::DenseSet<term> seen_;
  std::vector<term> found_;
};

/// Replaces symbols that vary, all at once, and simplifies what results.
class substitution {
public:
  /// All symbols must be set before the first use.
  void set(term symbol, term value);
  term operator()(term root);

private:
  llvm::DenseMap<term, term> results_;
  unsigned oldest_ = ~0U;
};

/// The operation of `old` on other operands, which are of `store`. So is `old`, if it is a symbol or an application.
term rebuild(term_store &store, term old, llvm::ArrayRef<term> operands);

/// `root` simplified again, after symbols have been narrowed.
term refreshed(term root);

/// Values for symbols and applications. One that is left out has its typical value.
using valuation = llvm::DenseMap<term, wide>;

/// The value of a node whose operands have these values. It is not a symbol or an application. Truth is 1.
wide combine(const node &of, llvm::ArrayRef<wide> operands);

wide evaluate(term root, const valuation &values = valuation());

/// As C source.
std::string to_string(term root);

} // namespace sheath::verify
