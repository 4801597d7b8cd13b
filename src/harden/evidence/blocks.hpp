// Which Simulink block each line of generated code came from, by the generator's comments.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::harden {

/// For each file, the blocks of each of its lines, such as `lanes/Threshold`; empty where no comment tells.
///
/// A comment such as `MATLAB Function: '<S1>/Threshold'` holds until the next one, its `End of` or the end of the braces
/// around it. A kernel has the blocks that launch it. `<S1>` is spelled out where a header lists the system hierarchy.
std::map<std::string, std::vector<std::string>> blocks_by_line(const rewrite::tree &input);

} // namespace sheath::harden
