// The end of the program's start-up: from here on Sheath's runtime allocates nothing and starts no thread.
// Provides: seal
#ifndef SHEATH_SEAL_HPP
#define SHEATH_SEAL_HPP

#include "core.hpp"

#ifdef __SHEATH__
#include <sheath/seal.hpp>
#else
namespace sheath {

/// Another runtime makes no such promise. This is weak, not inline, because a file without SYCL only declares it.
[[gnu::weak]] void seal() noexcept {} // NOLINT(misc-definitions-in-headers)

} // namespace sheath
#endif

#endif
