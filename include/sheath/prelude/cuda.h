// What every CUDA file sees before its first line. This is the header that is precompiled.
#pragma once
#pragma clang system_header

// Clang would bring in cuRAND, which nvcc does not, and programs test for its macros.
#define CURAND_MTGP32_KERNEL_H
#include <__clang_cuda_runtime_wrapper.h>
#undef CURAND_MTGP32_KERNEL_H

// nvcc includes these too.
#include <assert.h>
#include <new>
#include <stdio.h>
#include <time.h>

#include "annotations.h"

// The loads and stores with hints for the cache that Clang's headers lack.
template <class __value>
__device__ __value __ldca(const __value *__from) {
  return *__from;
}
template <class __value>
__device__ __value __ldlu(const __value *__from) {
  return *__from;
}
template <class __value, class __given>
__device__ void __stcg(__value *__to, __given __what) {
  *__to = __what;
}
template <class __value, class __given>
__device__ void __stcs(__value *__to, __given __what) {
  *__to = __what;
}
template <class __value, class __given>
__device__ void __stwb(__value *__to, __given __what) {
  *__to = __what;
}

// What nvcc has and Clang lacks: `min` and `max` on the host, and managed variables.
#define __SHEATH_HOST_MIN_MAX(Result, A, B)                                                                            \
  Result min(A, B);                                                                                                    \
  Result max(A, B);
#define __SHEATH_HOST_PAIR(Result, Other)                                                                              \
  __SHEATH_HOST_MIN_MAX(Result, Result, Result)                                                                        \
  __SHEATH_HOST_MIN_MAX(Other, Other, Other)                                                                           \
  __SHEATH_HOST_MIN_MAX(Result, Result, Other)                                                                         \
  __SHEATH_HOST_MIN_MAX(Result, Other, Result)
__SHEATH_HOST_PAIR(unsigned, int)
__SHEATH_HOST_PAIR(unsigned long, long)
__SHEATH_HOST_PAIR(unsigned long long, long long)
__SHEATH_HOST_PAIR(double, float)
#undef __SHEATH_HOST_PAIR
#undef __SHEATH_HOST_MIN_MAX

#undef __managed__
#define __managed__ __attribute__((device, annotate("sheath.managed")))
#define __CUDACC_VER_MAJOR__ 12
