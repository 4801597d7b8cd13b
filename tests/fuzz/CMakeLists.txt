add_library(fuzz-harness OBJECT EXCLUDE_FROM_ALL programs/fuzz_readers.cpp programs/contract_reader.cpp)
target_include_directories(fuzz-harness PRIVATE ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_options(fuzz-harness PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
target_link_libraries(fuzz-harness PRIVATE with_clang)

# The tests' fuzzer has the readers as they ship, so it is quick to build, and mutates blindly.
sheath_test_program(fuzz-readers-blind)
target_link_options(fuzz-readers-blind PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz-readers-blind PRIVATE fuzz-harness sheath_commands)

# That of `make fuzz` compiles them again, with coverage, sanitizers and assertions. These objects displace the libraries'.
file(GLOB model CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/rewrite/model/*.cpp)
set(readers src/report/baseline src/report/files src/report/stored_json src/report/yaml src/rules/deviations
            src/verify/assumption src/verify/result_files src/verify/term/division src/verify/term/logic
            src/verify/term/polynomial src/verify/term/store tools/sheath/configuration)
foreach(name expressions host_marker marked_files marker placement statements words)
  list(APPEND readers src/frontend/contract/${name})
endforeach()
list(TRANSFORM readers REPLACE .+ ${PROJECT_SOURCE_DIR}/\\0.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)

add_executable(fuzz-readers EXCLUDE_FROM_ALL ${model} ${readers}
               "$<FILTER:$<TARGET_OBJECTS:sheath_commands>,EXCLUDE,/configuration.cpp>")
set_target_properties(fuzz-readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(fuzz-readers SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(fuzz-readers PRIVATE ${PROJECT_SOURCE_DIR}/cmake/with_clang.hpp)
target_compile_options(fuzz-readers PRIVATE -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS ${sanitizers}
                                            -idirafter${SHEATH_ZIP_INCLUDE_DIR} -idirafter${SHEATH_PUGIXML_INCLUDE_DIR})
target_link_options(fuzz-readers PRIVATE ${sanitizers})
get_property(libraries GLOBAL PROPERTY SHEATH_LIBRARIES)
target_link_libraries(fuzz-readers PRIVATE fuzz-harness ${libraries})
