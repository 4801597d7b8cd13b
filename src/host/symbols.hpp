// The functions that link a file to the others of its program, by their symbols.
#pragma once

#include "frontend/source.hpp"

namespace sheath::host {

struct symbols {
  std::vector<std::string> kernels{};             ///< that it defines, and other files can launch
  std::vector<std::string> functions{};           ///< the others that it defines and they can call
  std::vector<report::related_place> undefined{}; ///< each use of one of the user's that it lacks; the message is that
};

/// `is_kept` takes the syntax through the cache.
llvm::Expected<symbols> symbols_of(const frontend::source &input, bool is_kept);

} // namespace sheath::host
