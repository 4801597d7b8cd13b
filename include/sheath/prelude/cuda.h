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

// nvcc's built-in atomics.
enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
// They are only declared, so that the verifier does not take them to order more than they do.
template <class __value>
__device__ __value __nv_atomic_load_n(const __value *, int, int = __NV_THREAD_SCOPE_SYSTEM);
template <class __value, class __given>
__device__ void __nv_atomic_store_n(__value *, __given, int, int = __NV_THREAD_SCOPE_SYSTEM);
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#define __SHEATH_ATOMIC(name)                                                                                          \
  template <class __value, class __given>                                                                              \
  __device__ __value __nv_atomic_##name(__value *, __given, int, int = __NV_THREAD_SCOPE_SYSTEM);
__SHEATH_ATOMIC(exchange_n)
__SHEATH_ATOMIC(fetch_add)
__SHEATH_ATOMIC(fetch_sub)
__SHEATH_ATOMIC(fetch_min)
__SHEATH_ATOMIC(fetch_max)
__SHEATH_ATOMIC(fetch_and)
__SHEATH_ATOMIC(fetch_or)
__SHEATH_ATOMIC(fetch_xor)
#undef __SHEATH_ATOMIC

__device__ inline float __tanhf(float __x) { return tanhf(__x); }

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
#define __CUDACC_VER_MINOR__ 9
#define __CUDACC_VER_BUILD__ 0
