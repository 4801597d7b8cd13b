// What the header of rewritten code begins with, and is therefore worth precompiling for it.
#pragma once

#include <sheath/usm_sycl.hpp>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <mutex>
