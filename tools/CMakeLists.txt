get_property(libraries GLOBAL PROPERTY SHEATH_LIBRARIES)

file(GLOB sources CONFIGURE_DEPENDS sheath/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(sheath_commands OBJECT ${sources})
target_link_libraries(sheath_commands PUBLIC ${libraries} with_llvm)

add_executable(sheath sheath/main.cpp)
target_link_libraries(sheath PRIVATE sheath_commands)

add_executable(sheath++ sheath++/main.cpp)
target_link_libraries(sheath++ PRIVATE sheath_driver with_llvm)

# It is position-independent, so it cannot use the precompiled headers.
add_library(lint-own-code MODULE EXCLUDE_FROM_ALL lint/own_code.cpp)
target_include_directories(lint-own-code SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lint-own-code PRIVATE clang-cpp LLVM)
