# Finds Clang, LLVM, Z3, libzip, pugixml, OpenCL and the parts of the CUDA toolkit that Sheath uses.

find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)
find_program(SHEATH_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_link_options(-fuse-ld=lld -pthread)
# LLVM's libraries are linked to the shared C++ library beside them, so ours must be too.
link_directories(${LLVM_LIBRARY_DIR})

find_path(SHEATH_Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(SHEATH_Z3_LIBRARY z3 REQUIRED)

find_path(SHEATH_ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(SHEATH_ZIP_LIBRARY zip REQUIRED)
find_path(SHEATH_PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
find_library(SHEATH_PUGIXML_LIBRARY pugixml REQUIRED)

# Programs get OpenCL's headers through a link, which keeps the rest of their folder out of sight.
find_path(SHEATH_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_library(SHEATH_OPENCL_LIBRARY OpenCL REQUIRED)
set(SHEATH_OPENCL_LINKS ${PROJECT_BINARY_DIR}/libexec/sheath/opencl)
file(MAKE_DIRECTORY ${SHEATH_OPENCL_LINKS}/include)
file(CREATE_LINK ${SHEATH_OPENCL_INCLUDE_DIR}/CL ${SHEATH_OPENCL_LINKS}/include/CL SYMBOLIC)
foreach(tool llc opt)
  find_program(SHEATH_TOOL_${tool} ${tool} HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
endforeach()
file(CREATE_LINK ${SHEATH_TOOL_llc} ${SHEATH_OPENCL_LINKS}/llc SYMBOLIC)

# Clang wants bin, nvvm and include side by side, which not every toolkit has. Links give it that.
set(cuda_homes ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /usr/lib/cuda /usr/lib/nvidia-cuda-toolkit)
find_program(SHEATH_PTXAS ptxas PATHS ${cuda_homes} PATH_SUFFIXES bin REQUIRED)
find_file(SHEATH_LIBDEVICE libdevice.10.bc HINTS ${CMAKE_PREFIX_PATH} PATHS ${cuda_homes}
          PATH_SUFFIXES nvvm/libdevice libdevice REQUIRED)
find_path(SHEATH_CUDA_INCLUDE_DIR cuda_runtime.h HINTS ${CMAKE_PREFIX_PATH} PATHS ${cuda_homes}
          PATH_SUFFIXES targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include include REQUIRED)

set(cuda_links ${PROJECT_BINARY_DIR}/libexec/sheath/cuda)
file(MAKE_DIRECTORY ${cuda_links}/bin ${cuda_links}/lib64 ${cuda_links}/nvvm/libdevice)
file(CREATE_LINK ${SHEATH_PTXAS} ${cuda_links}/bin/ptxas SYMBOLIC)
file(CREATE_LINK ${SHEATH_LIBDEVICE} ${cuda_links}/nvvm/libdevice/libdevice.10.bc SYMBOLIC)
file(CREATE_LINK ${SHEATH_CUDA_INCLUDE_DIR} ${cuda_links}/include SYMBOLIC)
