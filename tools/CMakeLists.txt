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

# It is built as users' programs are, so that it finds the same drivers.
set(lister ${PROJECT_BINARY_DIR}/libexec/sheath/list-devices)
add_custom_command(OUTPUT ${lister} DEPENDS sheath++ sheath_runtime DEPFILE list-devices.d VERBATIM
                   COMMAND sheath++ ${SHEATH_WARNINGS} -O1 -s -MD -MF list-devices.d
                           ${CMAKE_CURRENT_SOURCE_DIR}/list-devices/main.cpp -o ${lister})
add_custom_target(list-devices DEPENDS ${lister})
add_dependencies(sheath list-devices)
