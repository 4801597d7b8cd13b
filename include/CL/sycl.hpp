// The spelling of SYCL 1.2.1, which much existing code uses.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
} // namespace cl
