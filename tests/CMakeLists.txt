add_custom_target(test-programs)

find_package(GTest REQUIRED)
find_program(SHEATH_LIT NAMES lit lit.py HINTS ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit REQUIRED)
find_program(SHEATH_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
cmake_path(GET SHEATH_FILECHECK PARENT_PATH SHEATH_TEST_TOOLS_DIR)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Test programs find headers and the toolkit as the installed ones do: beside their own folder.
foreach(part include libexec)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${part} ${CMAKE_CURRENT_BINARY_DIR}/${part} SYMBOLIC)
endforeach()

# Each folder with a CMakeLists.txt builds test programs of its own.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_test(NAME lit COMMAND ${SHEATH_LIT} --verbose --succinct --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 3600)

# The loader for on-opencl, on a machine that has none of its own.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/loader ${CMAKE_CURRENT_BINARY_DIR}/no-drivers)
file(CREATE_LINK ${SHEATH_OPENCL_LIBRARY} ${CMAKE_CURRENT_BINARY_DIR}/loader/libOpenCL.so.1 SYMBOLIC)

find_program(SHEATH_SPIRV_VAL spirv-val REQUIRED)
cmake_path(GET SHEATH_SPIRV_VAL PARENT_PATH spirv_tools)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/spirv-modules)
add_test(NAME forget-spirv-modules COMMAND ${CMAKE_COMMAND} -E rm -rf ${modules})
add_test(NAME spirv-modules-are-valid COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bin/valid-spirv ${modules})
set_tests_properties(lit PROPERTIES DEPENDS forget-spirv-modules)
set_tests_properties(spirv-modules-are-valid PROPERTIES DEPENDS lit ENVIRONMENT_MODIFICATION
                                                        PATH=path_list_prepend:${spirv_tools})
