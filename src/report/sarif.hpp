// SARIF 2.1.0.
#pragma once

#include "report/render.hpp"
#include "report/source_lines.hpp"

namespace sheath::report {

/// A result's fingerprint is made of its rule, its file's name, the text of its line and its rank among its equals. So
/// it stays the same when lines move or the folder does. Rules are described by the `rules` among the details.
void render_sarif(const result &outcome, source_lines lines, llvm::raw_ostream &out);

} // namespace sheath::report
