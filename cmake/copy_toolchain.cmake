# Part of the installation: copies what Sheath needs of the conda environment `toolchain` into `home`, so that clearing
# the cache does no harm. Each file keeps its place in the environment, because they find each other by relative paths.
cmake_policy(VERSION 3.25...4.3)

set(copy "${home}/libexec/sheath/toolchain")
message(STATUS "Installing: ${copy}")
file(REMOVE "${copy}/bin" "${copy}/lib")

# Copies a file or a folder, and sets `copied` to its new path. A link to a file comes with the files that it leads to.
function(copy_part path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  file(REAL_PATH "${folder}" folder)
  file(RELATIVE_PATH folder "${toolchain}" "${folder}")
  if(folder MATCHES "^\\.\\.") # it belongs to the machine
    set(copied "" PARENT_SCOPE)
    return()
  endif()
  if(IS_DIRECTORY "${path}")
    file(COPY "${path}" DESTINATION "${copy}/${folder}" REGEX "/sysroot/(etc|sbin|usr/(s?bin|libexec|share))$" EXCLUDE
         REGEX "/sysroot/usr/lib64/(locale|gconv)$" EXCLUDE)
  else()
    file(COPY "${path}" DESTINATION "${copy}/${folder}" FOLLOW_SYMLINK_CHAIN)
  endif()
  set(copied "${copy}/${folder}/${name}" PARENT_SCOPE)
endfunction()

# What Sheath's own links lead to.
set(tools "${toolchain}/bin/clang++" "${toolchain}/bin/ld.lld")
file(GLOB_RECURSE links RELATIVE "${home}" "${home}/libexec/*")
list(TRANSFORM links PREPEND "${home}/")
foreach(link IN LISTS links)
  if(NOT IS_SYMLINK "${link}")
    continue()
  endif()
  file(READ_SYMLINK "${link}" target)
  copy_part("${target}")
  if(NOT copied)
    continue()
  endif()
  cmake_path(GET link PARENT_PATH folder)
  file(RELATIVE_PATH way "${folder}" "${copied}")
  file(REMOVE "${link}")
  file(CREATE_LINK "${way}" "${link}" SYMBOLIC)
  if(target MATCHES "/bin/[^/]+$")
    list(APPEND tools "${target}")
  endif()
endforeach()

# Clang's settings and headers, the C and C++ libraries that programs are built against, and OpenMP.
file(GLOB parts "${toolchain}/bin/*-clang++.cfg" "${toolchain}/*-conda-linux-gnu" "${toolchain}/lib/clang"
     "${toolchain}/lib/gcc" "${toolchain}/include/omp.h" "${toolchain}/lib/libomp.so")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${tools} ${programs} RESOLVED_DEPENDENCIES_VAR libraries
     CONFLICTING_DEPENDENCIES_PREFIX twice DIRECTORIES "${toolchain}/lib"
     PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|dl|m|pthread|rt)\\.so)")
list(TRANSFORM twice_FILENAMES PREPEND "${toolchain}/lib/")
foreach(part IN LISTS tools parts libraries twice_FILENAMES)
  copy_part("${part}")
endforeach()
