// sheath-map.json: for each line of the output, the line of the input and the reason for each change.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

inline constexpr llvm::StringLiteral line_map_name = "sheath-map.json";

/// The map of `program`. Where its input is an earlier rewrite's untouched output, the map leads to that one's input.
/// The other files of `written`, by their path in the output, are listed with their digests only.
std::string line_map(const tree &program, const std::map<std::string, std::string> &written);

/// The files that the map in `folder` lists and that still have the text it was made for, relative to `folder`.
std::set<std::string> untouched_outputs(const std::string &folder);

} // namespace sheath::rewrite
