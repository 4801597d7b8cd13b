// Where the size of an array depends on values that only the running code has. The generator makes `emxArray`s of those.
#pragma once

#include "rewrite/model/syntax.hpp"

#include <set>

namespace sheath::rewrite::model {

struct size_survey {
  std::vector<report::finding> findings{};
  std::set<const expression *> varying{}; ///< the calls that make such arrays
};

/// The inputs of the first function, and of any that it does not reach, are taken to have fixed sizes. Those named in
/// `constants` also have fixed values.
size_survey survey_sizes(const script &code, const program &all, const llvm::StringSet<> &constants);

} // namespace sheath::rewrite::model
