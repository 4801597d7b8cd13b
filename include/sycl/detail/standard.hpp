// The standard library that the host classes need. Every file is parsed twice, and <functional> and <mutex> would add
// much to that time, so only the parts with std::function and std::mutex are read where libstdc++ allows it.
#pragma once

#include <exception>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#if __has_include(<bits/std_function.h>) && defined(__GLIBCXX__)
#include <bits/std_function.h>
#include <bits/std_mutex.h>
#include <bits/stl_function.h>
#else
#include <functional>
#include <mutex>
#endif

/// Specialises std::hash for a class with reference semantics. `identity` is an expression of `object`.
#define SHEATH_SYCL_HASH(type, identity)                                                                               \
  template <>                                                                                                          \
  struct std::hash<type> {                                                                                             \
    std::size_t operator()(const type &object) const noexcept { return (std::size_t)(identity); }                      \
  }
