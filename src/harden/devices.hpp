// The devices that a compiled program would find. Such a program looks for them, since an OpenCL driver's own LLVM
// cannot share a process with ours.
#pragma once

#include "harden/device_survey.hpp"

#include <llvm/Support/Error.h>

namespace sheath::harden {

/// Without `with_opencl`, that back end's list is empty.
llvm::Expected<device_survey> survey_devices(bool with_opencl);

} // namespace sheath::harden
