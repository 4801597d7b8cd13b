// The MATLAB Function blocks in a part of a Simulink model. Each is a Stateflow chart with one script.
#pragma once

#include "rewrite/model/lexer.hpp"

#include <llvm/ADT/StringSet.h>

namespace sheath::rewrite::model {

struct chart {
  script code{};
  std::vector<unsigned> offsets{};         ///< in the part, of each byte of the script and of its end
  llvm::StringSet<> constants{};           ///< the parameters that cannot be tuned
  std::vector<std::string> varying_data{}; ///< the inputs and outputs that are declared to vary in size
};

/// `path` and `part` are for messages.
llvm::Expected<std::vector<chart>> charts_in(const std::string &path, llvm::StringRef part, const std::string &xml);

} // namespace sheath::rewrite::model
