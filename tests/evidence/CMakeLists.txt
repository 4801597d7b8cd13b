sheath_test_program(compare-outputs programs/compare.cpp)
target_include_directories(compare-outputs SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(compare-outputs PRIVATE sheath_harden LLVM GTest::gtest_main)
