// `sheath model`: prepares a MATLAB function or a Simulink model for code generation. docs/model.md has more.
#pragma once

#include "report/render.hpp"

#include <optional>

namespace sheath::rewrite::model {

/// Reports on a `.m` or `.slx` file. With a `directory` it writes a changed copy there, and a configuration script.
llvm::Expected<report::result> prepare_file(const std::string &path, const std::optional<std::string> &directory);

} // namespace sheath::rewrite::model
