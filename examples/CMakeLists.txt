find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_executable(road-frame demo/main.cpp demo/picture.cpp demo/road.cpp)
target_link_libraries(road-frame PRIVATE JPEG::JPEG PNG::PNG)
