# It links none of Sheath's libraries, so that it cannot share a mistake with them.
sheath_test_program(random-kernels programs/enumerate.cpp programs/generate.cpp programs/main.cpp programs/print.cpp)
target_link_libraries(random-kernels PRIVATE with_llvm)
