// Goes before cuRAND's header, of which one part declares two built-in variables with other types than Clang's.
#pragma once

#ifdef __CUDA__
#include <curand.h>
#define dim3 __cuda_builtin_blockDim_t
#define uint3 __cuda_builtin_threadIdx_t
#include <curand_mtgp32_kernel.h>
#undef dim3
#undef uint3
#endif

#include_next <curand_kernel.h>
