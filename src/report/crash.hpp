#pragma once

#include "report/render.hpp"

namespace sheath::report {

/// From now on a crash or a fatal error in LLVM is reported as our own fault, and ends the program with status 4.
/// Neither that nor an interrupt leaves a temporary file.
void report_crashes(const char *program, format style);

} // namespace sheath::report
