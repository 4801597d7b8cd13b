cmake_minimum_required(VERSION 3.25)
project(Sheath VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# The build folder has the layout of an installation: the programs find everything relative to themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

set(SHEATH_WARNINGS -Wall -Wextra -Wshadow -Werror)
add_compile_options(${SHEATH_WARNINGS})

# The stable sorts of libstdc++ 12.2 call a function that it calls deprecated, and Clang blames their callers.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -Werror)
check_cxx_source_compiles("#include <algorithm>\nint main(int n, char **v) { std::stable_sort(v, v + n); }" SHEATH_QUIET_SORT)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT SHEATH_QUIET_SORT)
  add_compile_options(-Wno-deprecated-declarations)
endif()

include(cmake/dependencies.cmake)
include(cmake/build_cache.cmake)
include(cmake/targets.cmake)

add_subdirectory(runtime)
add_subdirectory(src)
add_subdirectory(tools)
include(cmake/installation.cmake)

option(BUILD_TESTING "Build the examples and the tests" ON)
if(BUILD_TESTING)
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(tests)
endif()
