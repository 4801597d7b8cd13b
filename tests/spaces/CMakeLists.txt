sheath_test_program(tagged-ir programs/tagged_ir.cpp)
target_link_libraries(tagged-ir PRIVATE sheath_frontend with_llvm)
