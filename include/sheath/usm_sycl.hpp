// The USM half of SYCL 2020, with as little of the standard library as can be. It compiles sooner than
// <sycl/sycl.hpp>, which may be included after it.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/interop.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/kernel_attributes.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>
#include <sycl/vec.hpp>
