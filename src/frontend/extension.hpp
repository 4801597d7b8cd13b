// A way for other front-end work to take part in a device pass.
#pragma once

#include "frontend/source.hpp"

#include <functional>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace sheath::frontend {

struct device_unit;

/// Either part may be empty. Both are called again if the pass is repeated.
struct pass_extension {
  std::function<void(clang::Preprocessor &)> watch{};
  /// Runs before anything is inlined. A function that it adds to the kernels is brought into the same form as they are.
  std::function<void(const device_unit &, std::vector<ir::kernel> &)> extend{};
};

/// As `compile_kernels`.
llvm::Expected<ir::program> compile_extended(const source &input, const overlay &in_memory, bool for_rules,
                                             const pass_extension &with);

/// Describes a function as a kernel is described, unless its parameters in the IR are not those of the source.
std::optional<ir::kernel> as_kernel(llvm::Function &function, const clang::FunctionDecl &written);

} // namespace sheath::frontend
