// SYCL 2020. docs/sycl.md says what is here.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/detail/accessor_commands.hpp>
#include <sycl/detail/reduction_launch.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/kernel_attributes.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>
#include <sycl/specialization_constants.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>
#include <sycl/vec.hpp>
