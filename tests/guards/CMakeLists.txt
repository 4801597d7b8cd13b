sheath_test_program(guard-summary programs/guard_summary.cpp)
target_link_libraries(guard-summary PRIVATE sheath_verify with_llvm)
