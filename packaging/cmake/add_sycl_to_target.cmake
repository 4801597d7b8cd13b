cmake_policy(VERSION 3.21)

set(SHEATH_OPTIONS "" CACHE STRING "Options of sheath++ for every SYCL target, such as --targets=cpu,sm_87")

# Puts sycl-launcher in a launcher property of `target`, around any launcher that it has.
function(_sheath_stand_in target property)
  get_property(options TARGET Sheath::sheath++ PROPERTY STAND_IN_OPTIONS)
  get_property(program TARGET Sheath::sheath++ PROPERTY IMPORTED_LOCATION)
  get_property(launcher TARGET ${target} PROPERTY ${property})
  if(NOT options OR "--instead-of-words" IN_LIST launcher)
    return()
  endif()
  separate_arguments(words UNIX_COMMAND "compiler ${CMAKE_CXX_COMPILER_ARG1}")
  list(LENGTH words count)
  set_property(TARGET ${target} PROPERTY ${property} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sycl-launcher" ${launcher}
               --with "${program}" ${options} --instead-of-words ${count})
endfunction()

# add_sycl_to_target(TARGET NAME [SOURCES FILE...] [OPTIONS OPTION...])
# Has sheath++ compile those sources of the target, or else all its C++ ones, and link it.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: add_sycl_to_target(TARGET NAME [SOURCES FILE...] [OPTIONS OPTION...]), after NAME is added")
  endif()
  set(target ${arg_TARGET})
  separate_arguments(common UNIX_COMMAND "${SHEATH_OPTIONS}")
  set(options -fsycl ${common} ${arg_OPTIONS})

  if(arg_SOURCES)
    foreach(source IN LISTS arg_SOURCES)
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:${options}>")
    endforeach()
  else()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
  endif()
  target_link_options(${target} PRIVATE "$<$<LINK_LANGUAGE:CXX>:${options}>")
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_property(TARGET ${target} PROPERTY CXX_SCAN_FOR_MODULES OFF)
  _sheath_stand_in(${target} CXX_COMPILER_LAUNCHER)
  _sheath_stand_in(${target} CXX_LINKER_LAUNCHER)

  # Another compiler may link the program. target_link_libraries would force one of its two signatures on the user.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES $<LINK_ONLY:Sheath::runtime>)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:Sheath::runtime>)
  endif()
endfunction()
