# What ships on the target. sheath++ links it into every program.

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp cpu_kernels/*.cpp cuda/*.cpp pipes/*.cpp guards/*.cpp)
add_library(sheath_runtime STATIC ${sources})
target_include_directories(sheath_runtime PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(sheath_runtime PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fno-semantic-interposition)
target_compile_definitions(sheath_runtime PRIVATE SHEATH_VERSION="${PROJECT_VERSION}")
target_link_libraries(sheath_runtime PUBLIC pthread ${CMAKE_DL_LIBS} m)
set_target_properties(sheath_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_property(GLOBAL APPEND PROPERTY SHEATH_LIBRARIES sheath_runtime)
