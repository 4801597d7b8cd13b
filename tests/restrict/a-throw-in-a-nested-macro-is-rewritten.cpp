// RUN: rm -rf %t && sheath restrict %s -o %t && grep -v '^//' %t/*.cpp | FileCheck %s
// CHECK: sheath::fail_with( std::invalid_argument(std::to_string(value)))
#include <stdexcept>
#include <string>

#define REJECT(value) throw std::invalid_argument(std::to_string(value))
#define ONLY_IF(condition, ...)                                                                                        \
  [&] {                                                                                                                \
    if (condition)                                                                                                     \
      __VA_ARGS__;                                                                                                     \
  }()

void check(int size) { ONLY_IF(size < 0, REJECT(size)); }
