// What every CUDA file sees before its first line. This is the header that is precompiled.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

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
