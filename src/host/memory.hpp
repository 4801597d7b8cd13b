// The host program's memory: objects, pointers into them, and ranges of their bytes.
#pragma once

#include "host/term.hpp"

#include <clang/AST/Type.h>

#include <limits>

namespace clang {
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace sheath::host {

/// How an object comes to exist.
enum class storage {
  global,     ///< a variable that lasts as long as the program, static locals too
  stack,      ///< a local variable, a parameter or a temporary
  heap,       ///< from `malloc` or `new`
  vector,     ///< the elements of a `std::vector`
  allocation, ///< from CUDA or SYCL
  caller,     ///< what an exported function's parameter points to: it may be any exposed object
  handle,     ///< a stream, a queue or an event; it has no bytes
  function,   ///< what a function pointer points to
};

/// Where an object's bytes are. A `__constant__` or `__device__` variable is a `global` on the `device`.
enum class space { host, pinned, managed, device, local, unknown };

/// One variable, or what one expression allocates, in one chain of calls. A struct's members are ranges of it.
struct object {
  unsigned id = 0;
  std::string name{}; ///< of the variable, or of the first pointer that holds the allocation
  storage kind = storage::stack;
  space where = space::host;
  const clang::VarDecl *variable = nullptr;      ///< its definition, if it is a variable; for a vector, the vector
  const clang::Stmt *made_by = nullptr;          ///< otherwise the expression that makes it
  const clang::FunctionDecl *function = nullptr; ///< the function that makes it, or that it stands for
  const term *size = nullptr;                    ///< in bytes, when it is made
  bool read_only = false;
  bool exported = false;                   ///< a variable that other files can name
  bool exposed = false;                    ///< code or pointers that the model cannot follow may reach it
  const clang::Stmt *exposed_at = nullptr; ///< where that first became so, if at one place
  bool many = false;                       ///< it is made again while an earlier instance is still in use
  bool in_order = false;                   ///< queues only
};

inline constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

/// The bytes from `begin` up to `end` of an object.
struct byte_range {
  std::int64_t begin = 0;
  std::int64_t end = unbounded;

  [[nodiscard]] bool overlaps(const byte_range &other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] bool contains(const byte_range &other) const { return begin <= other.begin && other.end <= end; }
  auto operator<=>(const byte_range &) const = default;
};

/// One place that a pointer may point to.
struct target {
  const object *base = nullptr;
  const term *offset = nullptr; ///< in bytes; null if not known
  byte_range window{};          ///< the member array that the pointer came from, or else all of the object
  bool earlier = false;         ///< an instance of `base` other than the latest
  const term *extent = nullptr; ///< in a step: the size of `base` at that time, if known

  bool operator==(const target &) const = default;
};

struct pointer {
  llvm::SmallVector<target, 1> targets{};
  bool maybe_null = false;
  bool may_fail = false; ///< null if an allocation has failed
  bool unknown = false;  ///< may also point into any exposed object, or to memory that the model does not have

  /// The one place that it points to unless it is null, or null if there may be others.
  [[nodiscard]] const target *only() const;
  [[nodiscard]] bool is_null() const { return targets.empty() && !unknown; }
  /// Whether it may reach exposed objects that `targets` does not list.
  [[nodiscard]] bool is_wild() const;
  bool operator==(const pointer &) const = default;
};

/// Bytes that a step uses.
struct region {
  pointer start{};
  const term *size = nullptr;              ///< null: any bytes of the target's window, before `start` too
  const clang::Expr *written_as = nullptr; ///< the argument that gives `start`, in a call of CUDA or SYCL
};

/// Constant bounds on the bytes that `size` bytes at `place` cover.
byte_range bounds_of(const target &place, const term *size);

/// Whether `bytes` may include some of `range` in `base`.
bool may_touch(const region &bytes, const object &base, byte_range range = {});

bool may_overlap(const region &one, const region &other);

/// Whether `bytes` is certainly all of one object.
bool is_whole_object(const region &bytes);

struct member {
  std::string path{}; ///< such as `.inner.table`; empty for the whole
  clang::QualType type{};
  std::int64_t offset = 0;
};

/// The innermost named member of a `type` that holds the byte at `offset`. Arrays are not looked into.
member member_at(clang::QualType type, std::int64_t offset, const clang::ASTContext &context);

/// Such as `state.table` or `image`: the object, and the member of it that a place lies in.
std::string name_of(const target &place);

} // namespace sheath::host
