# libFuzzer follows coverage only in files that are compiled for it. Here that is this one, so it mutates blindly.
sheath_test_program(fuzz-readers programs/fuzz_readers.cpp)
target_include_directories(fuzz-readers PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_compile_options(fuzz-readers PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz-readers PRIVATE sheath_commands)
