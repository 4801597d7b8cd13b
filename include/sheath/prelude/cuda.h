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
