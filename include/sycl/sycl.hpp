// SYCL 2020. docs/sycl.md says what is here.
#pragma once

#include <sheath/usm_sycl.hpp>
#include <sycl/bundle_functions.hpp>
#include <sycl/detail/accessor_commands.hpp>
#include <sycl/detail/reduction_launch.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/kernel_interop.hpp>
#include <sycl/legacy.hpp>
#include <sycl/pipe.hpp>
#include <sycl/specialization_constants.hpp>
#include <sycl/stream.hpp>

// Other implementations bring these, and much existing code relies on that.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <memory>
#include <mutex> // it has the clocks of <chrono> too, and is far quicker to read
