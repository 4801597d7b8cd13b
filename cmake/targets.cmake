# How the project's libraries and test programs are declared.

# sheath_library(FOLDER USES with_llvm|with_clang [DEPENDS LIBRARY...])
# Makes the library sheath_FOLDER from every source under src/FOLDER.
function(sheath_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" USES DEPENDS)
  string(REPLACE / _ name sheath_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE ${arg_USES} PUBLIC ${arg_DEPENDS})
  set_property(GLOBAL APPEND PROPERTY SHEATH_LIBRARIES ${name})
endfunction()

# sheath_test_program(NAME SOURCE...)
# Builds build/tests/bin/NAME before the tests run. The lit tests have that folder on their PATH.
function(sheath_test_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(test-programs ${name})
endfunction()

# sheath_embed_pages(TARGET FOLDER FILE)
# Gives TARGET a FILE to include, with a row {"name", "text"} for each name.md in FOLDER.
function(sheath_embed_pages target folder file)
  file(GLOB pages CONFIGURE_DEPENDS ${folder}/*.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
  set(rows "")
  foreach(page IN LISTS pages)
    cmake_path(GET page STEM LAST_ONLY name)
    file(READ ${page} text)
    string(APPEND rows "{\"${name}\", R\"page(${text})page\"},\n")
  endforeach()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(WRITE ${generated}/${file}.new "${rows}")
  file(COPY_FILE ${generated}/${file}.new ${generated}/${file} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${generated})
endfunction()
