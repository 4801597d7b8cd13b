get_property(libraries GLOBAL PROPERTY SHEATH_LIBRARIES)

file(GLOB sources CONFIGURE_DEPENDS sheath/*.cpp)
add_executable(sheath ${sources})
target_link_libraries(sheath PRIVATE ${libraries} with_llvm)

add_executable(sheath++ sheath++/main.cpp)
target_link_libraries(sheath++ PRIVATE sheath_driver with_llvm)

# It is position-independent, so it cannot use the precompiled headers.
add_library(lint-own-code MODULE EXCLUDE_FROM_ALL lint/own_code.cpp)
target_include_directories(lint-own-code SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lint-own-code PRIVATE clang-cpp LLVM)
