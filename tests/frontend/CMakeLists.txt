sheath_test_program(kernel-ir programs/kernel_ir.cpp)
target_link_libraries(kernel-ir PRIVATE sheath_frontend with_llvm)
