// The spaces with which each function is called, from the kernels down.
#pragma once

#include "ir/kernel.hpp"
#include "spaces/infer/typing.hpp"

namespace sheath::spaces {

/// An example of how a pointer comes to lead somewhere.
struct witness {
  const llvm::Use *site = nullptr;
  const llvm::Value *variable = nullptr;

  bool exists() const { return site != nullptr || variable != nullptr; }
};

/// A type without row variables.
struct ground_type {
  row spaces{};
  bool is_unknown = false;
  bool is_address = false;              ///< as opposed to a number, for integers
  std::map<space, witness> witnesses{}; ///< a space that it reaches only through an escape has none
  witness constant_table{};             ///< one that it may lead to, in whichever space

  void add(const ground_type &other);
  /// The witnesses do not count.
  bool operator==(const ground_type &other) const;
};

/// A function, with a ground type for each of its row variables.
struct instance {
  typing *types;
  std::vector<ground_type> bound{}; ///< by `object_id`. Empty for a function that no kernel calls
  row escaped{};                    ///< in the whole kernel
  bool is_called = true;

  ground_type ground(const type &open) const;
};

using instance_table = llvm::MapVector<const llvm::Function *, std::vector<instance>>;

/// At least one for each function with a body. Calls with the same spaces share one.
instance_table instances_of(const ir::program &program, inference &known);

} // namespace sheath::spaces
