// Which kernel of the kernel IR a launch runs, and which of its parameters each argument is.
#pragma once

#include "host/program.hpp"

#include <optional>

namespace sheath::ir {
struct kernel;
}

namespace sheath::frontend {
struct source;
}

namespace sheath::host {

/// A model, with the syntax trees that it points into.
struct parsed_program {
  std::vector<std::shared_ptr<clang::ASTUnit>> units{};
  program model{};
};

llvm::Expected<parsed_program> parse_program(llvm::ArrayRef<frontend::source> sources,
                                             const std::map<std::string, std::string> &in_memory);

struct kernel_launches {
  std::vector<const step *> steps{};
  bool has_others = false; ///< it may also be launched where the model does not follow
  /// Some of those others: steps of unknown code that have a `launch` all the same.
  std::vector<const step *> glimpsed{};
  /// Host code launches it with values that no step has: in code that is not followed, or only in code that never runs.
  bool has_unseen = false;
};

/// In a SYCL launch, the `argument::parameter` of a field that the library adds. The `offset` is then the dimension.
enum class library_field { extent = 1, offset, spacing, step, reach };

/// Whether a parameter lies past the user's function object.
bool is_librarys(const kernel_launch &launch, std::uint32_t closure_offset);

kernel_launches launches_of(const program &model, const ir::kernel &kernel);

/// The index in `kernel.parameters` of the parameter that is or holds `passed`.
std::optional<std::size_t> parameter_for(const ir::kernel &kernel, const kernel_launch &launch, const argument &passed);

} // namespace sheath::host
