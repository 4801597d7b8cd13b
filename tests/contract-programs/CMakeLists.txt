sheath_test_program(contract-fuzz programs/fuzz.cpp)
target_link_libraries(contract-fuzz PRIVATE sheath_frontend with_clang)
