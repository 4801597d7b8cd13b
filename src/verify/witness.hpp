// A concrete launch that may go wrong, and what running it showed.
#pragma once

#include "ir/kernel.hpp"

#include <array>
#include <map>
#include <optional>

namespace sheath::verify {

enum class property { race, divergence, bounds, arithmetic };

struct work_item {
  std::array<std::uint32_t, 3> group{};
  std::array<std::uint32_t, 3> local{};

  auto operator<=>(const work_item &) const = default;
};

struct witness_argument {
  std::uint64_t bits = 0; ///< a scalar, or a pointer's byte offset into its object (two's complement)
  /// An index into `witness::objects`, for a pointer that is not null. A `byval` or vector parameter has its bytes in
  /// one. Each group has a copy of its own of the object of a pointer to local memory.
  std::optional<unsigned> object{};
};

/// A piece of memory as the kernel finds it.
struct witness_object {
  std::string name{};
  /// The variable that this is the content of. A variable with no object starts as its initialiser says, or as zeros.
  const llvm::GlobalVariable *variable = nullptr;
  /// Without a length, any offset from zero up is inside the object.
  std::optional<std::uint64_t> bytes{};
  std::map<std::int64_t, std::uint8_t> contents{};     ///< by offset; every other byte is zero
  std::map<std::int64_t, witness_argument> pointers{}; ///< by offset; none is null
  bool is_hidden = false;                              ///< no work-item can act on what it held at the start
};

struct witness {
  property breaks = property::race;
  abi::geometry shape{};
  std::optional<std::uint64_t> shared_bytes{}; ///< the length of CUDA's dynamic shared memory, if it has one
  std::vector<witness_argument> arguments{};   ///< one for each parameter
  std::vector<witness_object> objects{};
  /// The one or two work-items at fault. Only their groups need to run, however large the launch is.
  std::vector<work_item> items{};
  /// The accesses or barriers at which the fault is expected, for each of `items`. A hint; it may be empty.
  std::vector<const llvm::Instruction *> suspects{};
  bool hides_variables = false; ///< as `is_hidden`, for those in global and constant memory that are not fixed
};

/// What one work-item did.
struct event {
  work_item item{};
  const llvm::Instruction *instruction = nullptr; ///< null for a work-item that returned in place of reaching a barrier
  bool writes = false;
};

/// A fault that happened when a witness was run.
struct fault {
  property breaks = property::race;
  std::vector<event> events{}; ///< two for a race or a divergence, one for an overrun or an undefined operation
  /// The memory concerned: an `Argument`, a `GlobalVariable` or an `AllocaInst`. Null for a divergence.
  const llvm::Value *base = nullptr;
  std::optional<unsigned> object{};      ///< in place of `base`, for an object that only `pointers` lead to
  std::int64_t offset = 0;               ///< of the first byte at fault, from the start of the object
  std::optional<std::uint64_t> length{}; ///< of the object, in bytes
  bool is_indirect = false;              ///< the memory is not `base`, but a buffer to which that holds a pointer
  bool is_same_value = false;            ///< both events of a race store the same bytes
};

/// Runs the groups of `candidate.items`, within a fixed number of steps, and returns a fault of the kind
/// `candidate.breaks` if there was one: at the suspects if possible, and a same-value race only if there is no other.
/// A run that fails a `__requires` or an `__assume`, or meets something that cannot be run, shows no fault.
std::optional<fault> run_witness(const ir::kernel &kernel, const witness &candidate);

} // namespace sheath::verify
