sheath_test_program(host-model programs/host_model.cpp)
target_link_libraries(host-model PRIVATE sheath_host with_clang)
