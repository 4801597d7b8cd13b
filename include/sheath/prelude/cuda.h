// What every CUDA file sees before its first line. This is the header that is precompiled.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

#include "annotations.h"
