sheath_test_program(tagged-ir programs/tagged_ir.cpp)
target_link_libraries(tagged-ir PRIVATE sheath_frontend with_llvm)

sheath_test_program(spaces-bench ${PROJECT_SOURCE_DIR}/bench/spaces.cpp)
target_link_libraries(spaces-bench PRIVATE sheath_frontend with_llvm)
