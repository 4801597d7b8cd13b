# What ships on the target. sheath++ links it into every program.

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp cpu_kernels/*.cpp cuda/*.cpp opencl/*.cpp pipes/*.cpp guards/*.cpp)
add_library(sheath_runtime STATIC ${sources})
target_include_directories(sheath_runtime PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(sheath_runtime SYSTEM PRIVATE ${SHEATH_OPENCL_LINKS}/include)
target_compile_options(sheath_runtime PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fno-semantic-interposition)
target_compile_definitions(sheath_runtime PRIVATE SHEATH_VERSION="${PROJECT_VERSION}")
target_link_libraries(sheath_runtime PUBLIC pthread ${CMAKE_DL_LIBS} m)
set_target_properties(sheath_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_property(GLOBAL APPEND PROPERTY SHEATH_LIBRARIES sheath_runtime)

# What kernels for OpenCL call, as bitcode that sheath++ inlines. The optimiser would leave integers of odd widths.
file(GLOB parts CONFIGURE_DEPENDS opencl_kernels/*.cpp)
list(TRANSFORM parts PREPEND --include=)
set(library ${SHEATH_OPENCL_LINKS}/kernels.bc)
add_custom_command(
  OUTPUT ${library} DEPFILE kernels.d VERBATIM
  COMMAND ${SHEATH_CLANG} -std=c++20 ${SHEATH_WARNINGS} -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR}
          -O1 -Xclang -disable-llvm-passes -fconvergent-functions -ffp-contract=off -fno-builtin -fno-exceptions
          -fno-stack-protector -fno-strict-aliasing -MD -MF kernels.d -MT ${library} ${parts} -c -emit-llvm -x c++
          /dev/null -o kernels.bc
  COMMAND ${SHEATH_TOOL_opt} -inline-threshold=100000 kernels.bc -o ${library}
          "-passes=cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce")
add_custom_target(sheath_opencl_kernels ALL DEPENDS ${library})
add_dependencies(sheath_runtime sheath_opencl_kernels)
