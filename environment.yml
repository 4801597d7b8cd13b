name: sheath
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Parsing, IR and code generation
  - clangxx=22.1.0
  - clangdev=22.1.0
  - llvmdev=22.1.0
  - lld=22.1.0
  # The oldest C and C++ libraries that compiled programs are to run with
  - sysroot_linux-64=2.28
  - libstdcxx-devel_linux-64=12.4
  - libgcc-devel_linux-64=12.4
  # What LLVM's CMake package asks for
  - libxml2-devel=2.15
  - zlib=1.3
  - zstd=1.5
  # Proofs
  - libz3=5.1
  # CUDA's headers, libdevice and ptxas
  - cuda-version=12.9
  - cuda-cccl
  - cuda-crt-dev_linux-64
  - cuda-cudart-dev
  - cuda-nvcc-tools
  - cuda-nvvm-tools
  - libcurand-dev
  # OpenCL's headers and loader, and the validator of SPIR-V
  - ocl-icd=2
  - opencl-headers
  - spirv-tools
  # Simulink's files
  - libzip=1
  - pugixml=1
  # The examples' pictures, exposures and films
  - cfitsio=4
  - ffmpeg=*=lgpl*
  - libjpeg-turbo=3
  - libpng=1.6
  # Building, testing and linting
  - ccache=4
  - clang-tools=22.1.0
  - cmake=4
  - gtest=1.18
  - lit=22.1
  - llvm-tools=22.1.0
  - mypy
  - ninja=1.13
  - pkg-config
  - ruff
