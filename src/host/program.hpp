// The model of a host program: what it does with memory and devices, as one tree of steps. docs/host-model.md has more.
//
// Calls are expanded, so a syntax node has one step for each chain of calls that reaches it, and an edit there must be
// right for all of them. Code that is never run has no steps.
#pragma once

#include "host/memory.hpp"
#include "report/finding.hpp"

#include <llvm/ADT/DenseSet.h>

#include <array>
#include <memory>
#include <vector>

namespace clang {
class ASTUnit;
} // namespace clang

namespace sheath::host {

enum class action {
  // Control. Every jump goes forward; `break`, `continue`, `return`, `goto`, `switch` and `throw` are jumps.
  branch,   ///< runs `body` or `otherwise`
  loop,     ///< repeats `body` until a jump leaves it
  call,     ///< runs `body`, which is `callee`'s
  returned, ///< the last step in a call's body
  jump,     ///< goes on at the `landing` with the same `label`
  landing,
  stop, ///< the program ends

  // The host.
  read,    ///< of `from`
  write,   ///< to `to`; `value` is what is written, if it is one number (or zero throughout)
  library, ///< input or output, through the standard library
  clock,   ///< a clock is read
  unknown, ///< code that the model does not have; it may use every exposed object, on the host or a device

  // Memory. `to` is the whole object. These steps exist for variables, heap blocks and vectors too.
  allocate,
  release,
  pin,
  unpin,

  // Commands, each sent to `queue`.
  copy, ///< `from` to `to`
  fill, ///< `to`, with `value` if that is known
  launch,
  marker, ///< does nothing but wait for `after` and signal `event`
  wait,   ///< the host waits: for the events in `after` if any, else for `queue`, or for `all_queues`
  reset,  ///< the device is reset, and all that CUDA allocated is gone
};

/// A number or a pointer that a kernel is given. A struct or a closure gives one for each such member.
struct argument {
  unsigned parameter = 0;   ///< CUDA: which parameter. SYCL: 0, the closure.
  std::uint32_t offset = 0; ///< in bytes, within that parameter
  std::uint32_t size = 0;
  const term *number = nullptr; ///< null for a pointer, and if not known
  bool is_pointer = false;
  pointer address{}; ///< a `local_accessor` points to an object in `space::local`
};

struct kernel_launch {
  /// CUDA: the kernel, or null if it is not known. SYCL: the closure's call operator.
  const clang::FunctionDecl *kernel = nullptr;
  const clang::CXXRecordDecl *closure = nullptr; ///< SYCL only
  const clang::Type *name = nullptr;             ///< SYCL only: the kernel's name, or else the closure's type

  /// Fastest dimension first; unused ones are 1. CUDA gives `groups` and `group_size`, an `nd_range` gives `items` and
  /// `group_size`, and a `range` only `items`. The rest are null.
  std::array<const term *, 3> groups{}, group_size{}, items{};
  int range_dimensions = 0;           ///< of the `range`, if that is what was given
  const term *shared_bytes = nullptr; ///< CUDA only
  std::vector<argument> arguments{};
  std::vector<const term *> conditions{}; ///< truths that hold whenever the launch is reached
};

/// A pointer that an object holds at some step.
struct held_pointer {
  const object *holder = nullptr;
  std::int64_t offset = 0;
  pointer address{};
};

/// The variables of the running function and the pointers to host memory, just before an allocation by CUDA or SYCL.
struct surroundings {
  llvm::DenseMap<const clang::Decl *, pointer> variables{}; ///< where each is, or what a reference is bound to
  pointer self{};
  std::vector<held_pointer> pointers{};
};

struct step {
  action kind = action::unknown;
  const clang::Stmt *node = nullptr;             ///< the call, expression or statement; may be null at the top level
  const clang::FunctionDecl *function = nullptr; ///< that `node` is in; its `getASTContext()` tells the file
  const step *parent = nullptr;
  unsigned index = 0; ///< in the order of `for_each_step`

  std::vector<step> body{}, otherwise{};
  const clang::FunctionDecl *callee = nullptr; ///< the function that `node` calls, where it is known
  unsigned label = 0;                          ///< jump, landing and loop
  bool negated = false; ///< a branch that only tests the variable `from`: `body` runs if that is zero, not if it is set

  bool checks_error = false; ///< a branch that only asks whether calls of a library succeeded

  region to{}, from{};
  const term *value = nullptr; ///< for a branch, its condition

  pointer queue{};                     ///< null for CUDA's default stream
  std::vector<pointer> after{};        ///< events that a command or a wait depends on
  const object *event = nullptr;       ///< signalled when the command is complete
  const clang::Stmt *submit = nullptr; ///< SYCL: the `queue::submit` call, if the command is in a command group
  bool blocking = false; ///< `cudaMemcpy`, `cudaFree` and their kin; not SYCL's `.wait()`, a step of its own
  bool all_queues = false;
  std::shared_ptr<const kernel_launch> launch{};
  std::shared_ptr<const surroundings> around{};
};

struct program {
  /// Static initialisation, then a call of `main`. Without `main`, a loop of an `unknown` step, which is the caller,
  /// and of a call of any exported function.
  std::vector<step> steps{};
  bool has_main = false;

  /// Functions that also run where the model does not follow: recursively, through a pointer that was given away, or
  /// past a limit. Their steps, if any, are not all that they do. All that they can reach is exposed.
  llvm::DenseSet<const clang::FunctionDecl *> unfollowed{};

  std::deque<object> objects{};
  std::unique_ptr<term_pool> terms{};
};

/// The model of the files of one program, parsed for the host. It points into them.
/// Host reads and writes are kept only for objects that commands use, heap blocks, exposed objects and flags.
program build_model(llvm::ArrayRef<clang::ASTUnit *> units);

/// Visits steps in program order, a step before those inside it.
void for_each_step(llvm::ArrayRef<step> steps, llvm::function_ref<void(const step &)> visit);

/// Whether `inner` is `outer` or lies in it.
bool is_within(const step &inner, const step &outer);

/// The nearest loop around a step, or null.
const step *loop_around(const step &inner);

report::location location_of(const step &at);

/// One line for each step, indented.
void print(const program &model, llvm::raw_ostream &out);

} // namespace sheath::host
