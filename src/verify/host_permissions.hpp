// What kernels do with the memory that the host gives them, buffer by buffer.
#pragma once

#include "host/effects.hpp"
#include "ir/kernel.hpp"

namespace sheath::verify {

/// All that a kernel does through one parameter, or with one variable.
struct buffer_use {
  host::permission may{false, false};
  bool is_atomic = false;
  std::uint64_t alignment = 1; ///< the largest that an access needs
};

/// Answers for the launches of one model. A kernel that is not among those given may do anything.
class host_permissions {
public:
  /// Marks as exposed each object whose address a kernel may store.
  host_permissions(host::program &model, llvm::ArrayRef<ir::program> programs);

  [[nodiscard]] buffer_use through(const host::step &launch, const host::argument &passed) const;

  /// Whether a launch may print, or do anything else that is no access to memory.
  [[nodiscard]] bool has_output(const host::step &launch) const;

  /// The kernel that a launch runs, or null.
  [[nodiscard]] const ir::kernel *kernel_of(const host::step &launch) const;

  /// Refers to this object.
  [[nodiscard]] host::kernel_permissions for_effects() const;

private:
  struct summary {
    const ir::kernel *kernel = nullptr;
    llvm::DenseMap<const llvm::Value *, buffer_use> uses{}; ///< by argument or global variable
    bool follows_pointers = false;
    bool has_output = false;
  };

  static summary summarise(const ir::kernel &kernel);

  std::deque<summary> summaries_;
  llvm::DenseMap<const host::step *, const summary *> launches_;
};

} // namespace sheath::verify
