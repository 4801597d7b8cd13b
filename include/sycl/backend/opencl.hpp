// SYCL together with OpenCL's own interface. A program that calls OpenCL is linked with -lOpenCL.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <sycl/sycl.hpp>
