// What contracts add to the prover's terms: states of memory, loads, quantifiers and pure functions. Each is an
// uninterpreted function to the rest of the verifier, so substitution works on it. The simplifier knows what it means.
#pragma once

#include "frontend/contract/specification.hpp"
#include "verify/trace/floats.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

#include <map>

namespace sheath::verify::contract {

namespace written = frontend::contract;

/// A work-item: the ids of its group, and then its ids in the group.
using item = std::array<term, 6>;

/// A recursive pure function.
struct definition {
  struct call {
    term guard;
    term_list arguments;
  };
  /// A parameter that the only recursive call changes by `step`, which is 1 or -1.
  struct counting {
    unsigned parameter;
    wide step;
  };
  /// The function is a sum over the indices from one parameter up to another, or over so many from the first.
  struct summing {
    unsigned first, second;
    bool is_count;
    unsigned prefix; ///< the function for the sum of all before an index

    /// The first index of an application's range, and the one after its last.
    std::pair<term, term> ends_of(llvm::ArrayRef<term> operands) const {
      return {operands[first], is_count ? operands[first] + operands[second] : operands[second]};
    }
  };

  const ir::kernel *source = nullptr;
  unsigned function = 0; ///< applied to a state, and then to the arguments
  unsigned bits = 0;
  term_list parameters{}; ///< the first is `logic::now`
  term body{};
  std::vector<call> calls{};
  std::vector<const region *> variables{}; ///< that it reads by name
  term lemma{};                            ///< what its contract says of each application, once that is proved
  std::optional<counting> counts{};
  std::optional<summing> sums{};

  substitution applied_to(llvm::ArrayRef<term> arguments) const;
};

enum class sense {
  none,
  state,      ///< (item, counters): memory before the step at `position`, or without one, any memory
  updated,    ///< (state, address, value)
  load,       ///< (state, address)
  for_all,    ///< (body, variables)
  named,      ///< (): stands for `quantifier` where the solver could not take that
  call,       ///< (state, arguments)
  floating,   ///< what `operation` computes
  comparison, ///< of floating-point numbers, as `operation` says
  sameness,   ///< of floating-point numbers
  self,       ///< (item): `identity::self` of another work-item
};

struct meaning {
  sense is = sense::none;
  unsigned bits = 0;
  bool is_settled = false; ///< the address of a load is known not to wrap
  std::optional<std::size_t> position{};
  const llvm::Instruction *operation = nullptr;
  const definition *callee = nullptr;
  term quantifier{};
};

class logic {
public:
  logic(world &of, const written::specification &given);

  const meaning &meaning_of(term value) const;
  /// The function with this name and these owners, which is declared at its first use.
  unsigned function(declaration what, std::vector<std::uintptr_t> owners = {}, const meaning &means = {});
  term fresh(declaration what, llvm::ArrayRef<term> arguments, const meaning &means = {});
  term variable(std::string name, interval range);

  item own() const;
  /// The first work-item of the launch, and the last.
  std::array<item, 2> outermost_items() const;
  term group_number() const;
  term is_valid(const item &ids) const;
  /// Makes a term speak of another work-item.
  substitution as_item(const item &ids);

  term state_at(std::size_t position, const item &reader, llvm::ArrayRef<term> counters = {});
  /// A state of which nothing is known.
  term any_state();
  /// A condition. `variables` come from `variable`, and no other quantifier may bind them.
  term for_all(llvm::ArrayRef<term> variables, term body);
  /// If a condition says that a quantifier holds, that one; otherwise null.
  term as_quantifier(term condition) const;
  term load(term state, term address, unsigned bits, bool is_unsigned = false, bool is_settled = true);
  term name_of(term quantifier);
  /// Notes what an instruction on floating-point numbers computes.
  void note_floating(const llvm::Instruction &operation, std::size_t operands);

  /// Whether a term depends on what memory holds, or on a pure function.
  bool is_data(term value) const;
  /// Whether it mentions the work-item's ids, other than to say who reads global memory.
  bool depends_on_item(term value) const;

  world &launch;
  term_store &terms;
  const written::specification &contracts;
  const term now; ///< the state in which a clause is evaluated, until that is chosen
  bool takes_reals = false;
  bool compares_floats = false;
  std::map<const llvm::Function *, definition> definitions;
  /// Ghost parameters, and lengths that the launch does not show.
  llvm::DenseSet<term> unseen;
  std::map<int, term> ghost_parameters;
  llvm::DenseMap<const region *, const llvm::Type *> float_contents;
  path anywhere; ///< for `reals`
  floats reals;

private:
  std::map<unsigned, meaning> meanings_;
  std::map<std::pair<std::string, std::vector<std::uintptr_t>>, unsigned> functions_;
};

inline bool mentions(term whole, term part) { return whole->id >= part->id && subterms(whole).contains(part); }

/// The symbols among some terms that no quantifier among them binds.
term_list free_symbols(const logic &with, const subterms &parts);
inline term_list free_symbols(const logic &with, term whole) { return free_symbols(with, subterms(whole)); }

/// The values at which the tests of `range` bound a variable.
term_list ends_of(term range, term variable);

/// The range of a word's canonical value.
inline interval word_range(unsigned bits, bool is_unsigned = false) {
  return interval::of_word(bits, !is_unsigned && bits > 1);
}

template <class Range>
item item_of(const Range &ids) {
  item result;
  std::copy_n(ids.begin(), result.size(), result.begin());
  return result;
}

} // namespace sheath::verify::contract
