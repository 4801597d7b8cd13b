// One launch in the prover's terms: its geometry, its memory, and what is known or assumed about it.
#pragma once

#include "verify/solver/solver.hpp"
#include "verify/verify.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DataLayout.h>

namespace sheath::verify {

enum class memory {
  global,
  local,
  constant,
  own,      ///< private to a work-item
  anywhere, ///< behind a pointer whose origin is not known
};

/// A piece of memory that overlaps no other, unless it is `anywhere`.
struct region {
  std::string name{};
  memory space = memory::global;
  const llvm::Value *origin = nullptr; ///< a parameter, a variable or an `alloca`
  unsigned element_size = 1;
  term bytes{}; ///< null if the length is not known
  term base{};  ///< its address
  bool is_assumed_separate = false;
  bool holds_argument = false; ///< it is the copy of a struct or a vector that was passed by value
  filling holds = filling::anything;
};

/// What an uninterpreted function stands for: the value at `scale` times its first argument in a region.
struct content {
  const region *of = nullptr;
  unsigned bytes = 0;
  unsigned scale = 1;
};

/// What conditions say of a floating-point number. floats.hpp explains levels.
struct real_number {
  term level{}, is_nan{};
  const llvm::Type *type = nullptr;
};

/// A number or a pointer inside a struct that is passed by value.
struct member {
  term value{};
  unsigned bytes = 0;
};

struct identity {
  std::array<term, 3> group{}, local{};
  term self{}; ///< an argument that lets a function differ between any two work-items
};

/// Makes a substitution turn the ids of one work-item into those of another.
void rename(substitution &names, const identity &from, const identity &to);

/// `values` gives the value of each of the expression's unknowns.
term translate(term_store &terms, const expression &source, llvm::ArrayRef<term> values);

/// Whether a proof may rest on the assumptions that docs/verify.md lists.
enum class assuming { nothing, defaults };

class world {
public:
  world(const ir::kernel &kernel, const launch &known, assuming policy);

  /// The value of each scalar or pointer parameter. A parameter that is passed as bytes has their address.
  term_list bind(const ir::kernel &kernel, const launch &known);

  term translate(const expression &source, llvm::ArrayRef<term> values) {
    return verify::translate(terms, source, values);
  }

  const region &add_region(region made);
  const region &region_of(const llvm::Value &variable);
  /// The region whose base this is, or null.
  const region *region_at(term base) const { return by_base_.lookup(base); }

  /// The region whose base is added into an address, or null.
  const region *region_in(term address) const;

  /// Narrows the symbols that a condition bounds, which holds throughout the launch. Returns whether any changed.
  bool narrow(term condition);
  /// Narrows, and keeps the rest of the condition as facts.
  void learn(term condition);
  /// As `learn`, for a limit on sizes that the result will list.
  void assume_size(term condition);

  /// The function of this name, range and owner, declared at its first use.
  unsigned function_named(const declaration &what, unsigned owner = 0);

  /// A symbol for the iteration of a loop.
  term new_counter(interval range);

  /// The number of a work-item within its group.
  term linear_id(const identity &item) const;

  term_store terms;
  solver oracle;
  llvm::DataLayout layout; ///< a copy, since its cache is not safe to share between threads
  const assuming policy;
  bool may_limit_sizes;

  std::array<term, 3> groups{}, items{};
  identity first{}, second{}; ///< the work-item that is traced, and any other
  term shared_bytes{};        ///< null if not known
  term_list unknowns{};

  std::vector<term> facts{};
  llvm::SetVector<term> size_limits{};
  std::vector<std::string> assumptions{}; ///< those that are not limits on sizes
  llvm::DenseSet<term> approximate;       ///< symbols that the program may be unable to give every value
  /// The pointers into known objects that may be null all the same, with their names.
  std::vector<std::pair<term, std::string>> nullable{};
  filling variables_hold;                ///< those of the module that the kernel can change, or the host
  std::vector<term> narrowed_contents{}; ///< values in memory that an assumption has bounded

  std::array<unsigned, 4> failed_runs{}; ///< witnesses that showed nothing, for each property

  std::deque<region> regions{};
  const region *anywhere = nullptr;
  /// What is known of the insides of arguments, by the argument and the offset.
  llvm::MapVector<std::pair<const region *, std::uint64_t>, member> members;
  llvm::DenseMap<unsigned, content> contents;                               ///< by function
  llvm::DenseMap<std::pair<const region *, unsigned>, bool> reads_unsigned; ///< by the width that is read
  llvm::DenseMap<term, real_number> reals;                                  ///< by the term for its bits

private:
  void set_geometry(const ir::kernel &kernel, const launch &known);
  term extent(const std::optional<expression> &given, declaration unknown, bool is_unused);
  identity make_identity(llvm::StringRef suffix);
  term bind_pointer(region made, const launch &known, const argument &passed);
  term bind_bytes(region made, const launch &known, const argument &passed);

  llvm::DenseMap<term, const region *> by_base_;
  llvm::DenseMap<const llvm::Value *, const region *> by_variable_;
  llvm::DenseMap<unsigned, const region *> by_object_;
  llvm::StringMap<unsigned> functions_;
  unsigned counters_ = 0;
};

} // namespace sheath::verify
