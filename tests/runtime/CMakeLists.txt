# A stand-in for the NVIDIA driver, and `on-stand-in PROGRAM`, which runs a program against it.
set(folder ${PROJECT_BINARY_DIR}/tests/stand-in)
add_library(stand-in-driver SHARED EXCLUDE_FROM_ALL programs/stand_in_device.cpp programs/stand_in_streams.cpp)
target_include_directories(stand-in-driver PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(stand-in-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${folder})
add_dependencies(test-programs stand-in-driver)

# The runtime under sanitizers. Named on the command line of sheath++, one of these takes the usual library's place.
get_target_property(sources sheath_runtime SOURCES)
function(sanitized_runtime name sanitizers)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:sheath_runtime,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:sheath_runtime,COMPILE_DEFINITIONS>)
  target_compile_options(${name} PRIVATE -O0 -gline-tables-only -fno-exceptions -fno-rtti -fsanitize=${sanitizers}
                                         -fno-sanitize-recover=all)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF
                                           ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
  add_dependencies(test-programs ${name})
endfunction()
sanitized_runtime(runtime-asan address,undefined)
sanitized_runtime(runtime-tsan thread)

add_library(allocation-counter STATIC EXCLUDE_FROM_ALL programs/allocation_counter.cpp)
set_target_properties(allocation-counter PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
add_dependencies(test-programs allocation-counter)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/bin/on-stand-in
     CONTENT "#!/bin/sh\nLD_LIBRARY_PATH='${folder}' SHEATH_DEVICE=\${STAND_IN_DEVICE-cuda} exec \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
