// A kernel in the form that the interpreter runs: operations on numbered slots, each of which holds one scalar.
#pragma once

#include "ir/builtins.hpp"
#include "ir/kernel.hpp"

#include <llvm/ADT/SmallVector.h>

namespace sheath::verify::run {

using slot = std::uint32_t;
using slots = llvm::SmallVector<slot, 4>;
using object_id = std::uint16_t; ///< 0 is no object

struct value {
  std::uint64_t bits = 0;    ///< zero above the type's width
  object_id object = 0;      ///< that a pointer was derived from
  bool is_unknown = false;   ///< it may be stored and computed with, but a work-item cannot act on it
  bool may_be_unset = false; ///< a null pointer from memory, which may be null only because the witness says nothing
};

/// Objects lie far apart, so that a pointer which went through memory or an integer still tells its object.
constexpr std::uint64_t start_of(object_id object) { return (std::uint64_t{object} << 48) + (std::uint64_t{1} << 47); }
constexpr value pointer_to(object_id object, std::uint64_t offset = 0) { return {start_of(object) + offset, object}; }
constexpr object_id object_at(std::uint64_t address) { return address >> 48; }

struct scalar_type {
  enum class kind : std::uint8_t { integer, pointer, half, real };

  kind what = kind::integer;
  std::uint8_t bits = 64; ///< 0 for a type that is not modelled, whose values are all unknown

  unsigned bytes() const { return (bits + 7) / 8; }
};

enum class action : std::uint8_t {
  // These only compute. `detail` is LLVM's opcode, predicate or intrinsic, or the number of a maths function.
  binary,
  cast,
  compare,
  select,
  intrinsic,
  maths,
  offset, ///< a pointer + a signed index * `immediate`

  load, ///< at the first operand + `immediate`
  store,
  change, ///< `atomicrmw`
  exchange,
  copy,
  fill,
  async_copy, ///< its operands, and those of a wait, are `code::lists[immediate]`
  async_wait,
  fence,

  builtin, ///< `detail` is an `ir::builtin`; a barrier's `immediate` names the list of its loops' counters
  jump,    ///< along `code::edges[immediate]`, if the first operand is not zero
  finish,
  trap,
  stop, ///< what follows cannot be run
};

struct operation {
  action what = action::stop;
  scalar_type type{};         ///< of the result, or of what is stored
  scalar_type operand_type{}; ///< of a cast, a comparison or an index
  std::uint32_t detail = 0;
  slot result = 0;
  std::array<slot, 3> operands{}; ///< slot 0 always holds zero
  std::int64_t immediate = 0;
  const llvm::Instruction *source = nullptr;
};

struct edge {
  std::uint32_t target = 0;
  std::vector<std::pair<slot, slot>> moves{}; ///< to and from, all at once
};

struct code {
  std::vector<operation> operations;
  std::vector<edge> edges;
  std::vector<slots> lists;
  std::vector<value> frame;     ///< the slots as each work-item starts, but for the arguments
  std::vector<slots> arguments; ///< for each parameter
  bool has_annotations = false;
};

/// Gives the object for a global variable or an `alloca`.
using object_finder = llvm::function_ref<object_id(const llvm::Value &)>;

/// Creates nothing in the function's context, so several threads may decode at once, each with its own `layout`.
code decode(const llvm::Function &function, const llvm::DataLayout &layout, object_finder object_of);

/// One of the scalars that make up a value.
struct lane {
  scalar_type type;
  std::uint64_t offset; ///< in bytes
};
llvm::SmallVector<lane, 4> lanes_of(llvm::Type *type, const llvm::DataLayout &layout);

/// The value of each lane of a constant. What is undefined is zero, which is one of the things that it may be.
void append_constant(const llvm::Constant &constant, const llvm::DataLayout &layout, object_finder object_of,
                     llvm::SmallVectorImpl<value> &values);

/// The result of an operation that only computes. Where the language leaves it undefined, it is unknown; but signed
/// integers wrap, as they do on every device.
value compute(const operation &step, const value &a, const value &b, const value &c);

/// Whether an operation on integers overflows as signed, divides by zero, or shifts by its width or more.
bool is_undefined(const operation &step, const value &a, const value &b);

/// What an `atomicrmw` leaves in memory.
value changed(const operation &step, const value &old, const value &operand);

/// The `detail` for a call of the maths function `name`, if the interpreter has it.
std::optional<std::uint32_t> maths_function(llvm::StringRef name);

} // namespace sheath::verify::run
