// The types of the pointers that memory holds, for one function. The order of its accesses does not count.
#pragma once

#include "spaces/infer/type.hpp"

#include <deque>

namespace sheath::spaces {

struct field {
  extent place;
  type content;
};

/// A word that a function reads from its caller's memory.
struct source {
  object_id parent;
  offsets at;

  bool operator==(const source &) const = default;
};

struct object {
  enum class kind {
    shared,    ///< one of those that every function knows
    variable,  ///< all accesses to it are known
    table,     ///< a constant
    borrowed,  ///< a local variable, which the function's caller may use too
    parameter, ///< a row variable: whatever the caller passes, in the slot that `sources` has as its offset
    loaded,    ///< a row variable: whatever the caller's memory holds at `sources`
  };

  kind what = kind::shared;
  const llvm::Value *origin = nullptr; ///< the variable, the parameter, or the instruction that first loads it
  row spaces{};                        ///< empty for a row variable
  std::vector<field> fields{};
  llvm::SmallVector<source, 1> sources{};
  std::map<offsets, object_id> loaded{}; ///< the row variables that have it as a source
  std::vector<extent> read_as_data{};    ///< of the caller's memory
  bool holds_addresses = false;
  /// Its address has gone where it cannot be followed, so any `foreign` pointer may lead to it.
  bool has_escaped = false;

  bool is_row_variable() const { return what == kind::parameter || what == kind::loaded; }
  bool is_callers() const { return what == kind::borrowed || is_row_variable(); }
};

class memory {
public:
  /// A kernel has no caller, and so no row variables.
  memory(const llvm::DataLayout &layout, bool is_kernel);

  const object &operator[](object_id id) const { return objects_[static_cast<unsigned>(id)]; }
  auto ids() const {
    return llvm::map_range(llvm::seq<unsigned>(0, objects_.size()), [](unsigned id) { return object_id{id}; });
  }

  /// `origin` is a variable, a parameter that is passed by value, or a kernel's pointer.
  type address_of(const llvm::Value &origin);
  type type_of(const llvm::Constant &value);
  /// New row variables for a function's parameter, or what the host may pass to a kernel's.
  type parameter_type(const llvm::Argument &formal);

  /// `reader` is the instruction that asks.
  type load(const type &address, const llvm::Value &reader);
  void store(const type &address, std::int64_t bytes, const type &content);
  /// A read of something that is no pointer. A pointer that it takes apart escapes.
  void read_as_data(const type &address, std::int64_t bytes);
  void copy(const type &to, const type &from, std::int64_t bytes, const llvm::Value &reader);
  void let_escape(const type &addresses);
  /// The function's own variables escape when its caller gets to see their addresses.
  void show_to_caller(const type &addresses);

  /// What becomes of `operand` in integer arithmetic.
  type in_role(const type &operand, role part);

  /// The spaces of all that has escaped.
  row escaped() const { return escaped_; }
  void note_escape(const row &spaces);

  /// Whether anything has changed since the last call.
  bool take_change() { return std::exchange(has_changed_, false); }

private:
  object &at(object_id id) { return objects_[static_cast<unsigned>(id)]; }
  object_id add(object made);
  object_id loaded_from(const source &place, const llvm::Value &reader);
  type load_from_table(const object &constant, const offsets &place);
  type word_in(const llvm::Constant &whole, std::int64_t offset);
  type addresses_in(const llvm::Constant &initialiser);
  type addresses_in(const object &constant);
  void write(object &to, extent place, const type &content);
  bool may_hold_addresses(const target &place);

  const llvm::DataLayout &layout_;
  bool is_kernel_;
  std::deque<object> objects_;
  llvm::DenseMap<const llvm::Value *, object_id> named_;
  llvm::DenseMap<const llvm::Constant *, type> addresses_in_;
  row escaped_;
  bool has_changed_ = false;
};

} // namespace sheath::spaces
