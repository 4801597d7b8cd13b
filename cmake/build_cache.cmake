# ccache and the precompiled headers. Both live outside the checkout, so that a fresh clone builds quickly.

set(SHEATH_CACHE ${PROJECT_BINARY_DIR}/cache CACHE PATH "Where compiled objects and headers are kept between builds")

find_program(SHEATH_CCACHE ccache)
if(SHEATH_CCACHE)
  # One of Clang's headers mentions #embed, and ccache stores nothing for a file that it finds to include it.
  # LLVM's headers change only with the compiler, which is part of every key.
  file(CONFIGURE OUTPUT ${SHEATH_CACHE}/ccache/ccache.conf CONTENT "ignore_headers_in_manifest = ${LLVM_INSTALL_PREFIX}\n")
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DIR=${SHEATH_CACHE}/ccache CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_DEPEND=1 CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${SHEATH_CCACHE})
endif()

# Defines the interface library NAME: LLVM's headers and the libraries that follow, with cmake/NAME.hpp precompiled.
# CMake's own precompiled headers name the build folder, which would make each clone miss the cache.
function(sheath_precompiled name)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${name} INTERFACE ${ARGN})
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    return()
  endif()

  set(header ${PROJECT_SOURCE_DIR}/cmake/${name}.hpp)
  string(TOUPPER ${CMAKE_BUILD_TYPE} kind)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${kind}} -std=c++20")
  file(READ ${header} text)
  file(TIMESTAMP ${LLVM_INCLUDE_DIR}/llvm installed)
  string(SHA1 key "${text};${flags};${CMAKE_CXX_COMPILER};${CMAKE_CXX_COMPILER_VERSION};${installed}")
  set(copy ${SHEATH_CACHE}/pch/${key}/${name}.hpp)

  file(LOCK ${SHEATH_CACHE}/pch/${key} DIRECTORY GUARD FUNCTION)
  if(NOT EXISTS ${copy}.pch.sum)
    message(STATUS "Precompiling ${name}.hpp")
    file(WRITE ${copy} "${text}")
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${flags} -isystem ${LLVM_INCLUDE_DIR} -fpch-instantiate-templates
                            -Xclang -fno-pch-timestamp -c -x c++-header ${copy} -o ${copy}.pch COMMAND_ERROR_IS_FATAL ANY)
    file(WRITE ${copy}.pch.sum ${key})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} ${copy}.pch.sum)
  target_compile_options(${name} INTERFACE "SHELL:-Xclang -include-pch -Xclang \"${copy}.pch\"")
endfunction()

sheath_precompiled(with_llvm LLVM)
sheath_precompiled(with_clang clang-cpp LLVM)
