# A stand-in for the NVIDIA driver, and `on-stand-in PROGRAM`, which runs a program against it.
set(folder ${PROJECT_BINARY_DIR}/tests/stand-in)
add_library(stand-in-driver SHARED EXCLUDE_FROM_ALL programs/stand_in_device.cpp programs/stand_in_streams.cpp)
target_include_directories(stand-in-driver PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(stand-in-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${folder})
add_dependencies(test-programs stand-in-driver)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/bin/on-stand-in
     CONTENT "#!/bin/sh\nLD_LIBRARY_PATH='${folder}' SHEATH_DEVICE=\${STAND_IN_DEVICE-cuda} exec \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
