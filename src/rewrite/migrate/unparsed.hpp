// What can be said of files that do not parse because a vendor library's header is missing.
#pragma once

#include "rewrite/migrate/facts.hpp"

namespace sheath::rewrite::migrate {

/// Whether an error says that such a header was not found.
bool lacks_library(const report::finding &error);

/// What the tokens alone show to be untranslatable in one file: libraries, inline PTX and calls that have no mapping.
std::vector<report::finding> evident_refusals(const tree &program, const std::string &path);

} // namespace sheath::rewrite::migrate
