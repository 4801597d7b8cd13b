// Stands for the profiler's header, which is not among those that Sheath installs.
#pragma once

#include <driver_types.h>

extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
