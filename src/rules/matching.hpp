// Which findings the deviations apply to.
#pragma once

#include "report/source_lines.hpp"
#include "rules/subject.hpp"

namespace sheath::rules {

/// The findings in order of place, one for each rule and line. Those that a deviation accepts have become notes, and
/// a note follows for each deviation that is stale or incomplete. `program` may be null if the files do not compile.
std::vector<report::finding> settle(std::vector<findings::entry> found, const code *program,
                                    report::source_lines &lines, llvm::MutableArrayRef<deviation> deviations);

} // namespace sheath::rules
