find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cfitsio REQUIRED IMPORTED_TARGET cfitsio)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)

add_library(examples_common STATIC common/arguments.cpp common/files.cpp common/messages.cpp common/png.cpp)
target_link_libraries(examples_common PRIVATE PNG::PNG)

add_executable(road-frame demo/main.cpp demo/picture.cpp demo/road.cpp)
target_link_libraries(road-frame PRIVATE examples_common JPEG::JPEG PNG::PNG)

# sheath_application(NAME KERNELS)
# Builds build/bin/NAME from the folder NAME. Only the file KERNELS goes through sheath++.
function(sheath_application name kernels)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${kernels})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}-kernels.o)
  list(REMOVE_ITEM sources ${source})
  add_custom_command(OUTPUT ${object} DEPENDS ${source} sheath++ DEPFILE ${object}.d VERBATIM
                     COMMAND sheath++ -O2 -fno-exceptions -fPIC ${SHEATH_WARNINGS} -MD -MF ${object}.d -c ${source} -o ${object}
                     COMMENT "Building the kernels of ${name} with sheath++")
  add_executable(${name} ${sources} ${object})
  target_compile_options(${name} PRIVATE -O3 -fno-exceptions -fno-math-errno)
  target_link_libraries(${name} PRIVATE examples_common sheath_runtime)
endfunction()

sheath_application(h2rg on_device.cpp)
target_link_libraries(h2rg PRIVATE PkgConfig::cfitsio ZLIB::ZLIB)

sheath_application(motion on_device.cpp)
target_link_libraries(motion PRIVATE PkgConfig::ffmpeg)
