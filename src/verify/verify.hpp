// Proves a kernel free of races, divergent barriers and overruns.
#pragma once

#include "ir/kernel.hpp"
#include "verify/launch.hpp"

#include <llvm/Support/Error.h>

namespace sheath::verify {

/// In rising order of badness, so the verdict over several launches is their maximum.
enum class verdict { proved, unknown, violated };

/// `proved`, `unknown` or `violated`.
llvm::StringRef name_of(verdict outcome);

/// What the user says about every launch. It takes the place of what the host code shows.
struct options {
  std::optional<std::array<std::uint32_t, 3>> grid{}; ///< axes that the user left out are 1
  std::optional<std::array<std::uint32_t, 3>> block{};
  std::optional<std::uint64_t> shared_bytes{};
  /// C expressions over integer parameters, `blockDim.x`, `gridDim.x` and their OpenCL forms. One that names a
  /// parameter which a kernel lacks does not apply to that kernel.
  std::vector<std::string> assumptions{};
  bool explain = false;
};

struct kernel_result {
  std::string name{};
  report::location where{};
  verdict race = verdict::unknown;
  verdict divergence = verdict::unknown;
  verdict bounds = verdict::unknown;
  std::optional<verdict> contract{};       ///< empty where there is no contract, and no `__requires` to check
  std::vector<std::string> assumes{};      ///< what the proofs rest on, in source terms
  std::vector<report::finding> findings{}; ///< at least one for each verdict other than `proved`
  std::string explanation{};               ///< with `options::explain`: permissions by phase, as lines of text
};

/// Refuses an assumption that is malformed, or that applies to none of `kernels`.
llvm::Error check_assumptions(const options &given, llvm::ArrayRef<const ir::kernel *> kernels);

/// The worst verdicts over `launches`, or over every possible launch if there are none. It changes nothing in the IR
/// or its context, so different kernels of one program may be verified at the same time.
kernel_result verify_kernel(const ir::kernel &kernel, llvm::ArrayRef<launch> launches, const options &given);

} // namespace sheath::verify
