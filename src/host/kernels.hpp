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
};

kernel_launches launches_of(const program &model, const ir::kernel &kernel);

/// The index in `kernel.parameters` of the parameter that is or holds `passed`.
std::optional<std::size_t> parameter_for(const ir::kernel &kernel, const kernel_launch &launch, const argument &passed);

} // namespace sheath::host
