#include <sycl/sycl.hpp>

SYCL_EXTERNAL void put(int *to, int index) { to[index] = 1; }
