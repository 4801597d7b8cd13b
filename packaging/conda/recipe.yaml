# rattler-build build --recipe packaging/conda --channel conda-forge
package:
  name: sheath
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux64
  script:
    - >-
      cmake -S . -B "$SRC_DIR/conda-build" -G Ninja -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_C_COMPILER="$PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++"
    - cmake --build "$SRC_DIR/conda-build" --parallel "$CPU_COUNT"
    - cmake --install "$SRC_DIR/conda-build"
  dynamic_linking:
    binary_relocation: false # the programs find their libraries by a relative path already

# The versions are those of environment.yml. Sheath is compiled by the Clang that it goes on to use.
requirements:
  build:
    - cmake 4.*
    - ninja 1.13.*
  host:
    - clangdev 22.1.0.*
    - llvmdev 22.1.0.*
    - libxml2-devel 2.15.*
    - zlib 1.3.*
    - zstd 1.5.*
    - libzip 1.*
    - pugixml 1.*
    - clangxx 22.1.0.*
    - lld 22.1.0.*
    - llvm-tools 22.1.0.*
    - sysroot_linux-64 2.28.*
    - libstdcxx-devel_linux-64 12.4.*
    - libgcc-devel_linux-64 12.4.*
    - libz3 5.1.*
    - cuda-version 12.9.*
    - cuda-cccl
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-nvcc-tools
    - cuda-nvvm-tools
    - libcurand-dev
    - ocl-icd 2.*
    - opencl-headers
  run:
    - libzip 1.*
    - pugixml 1.*
    - clangxx 22.1.0.*
    - lld 22.1.0.*
    - llvm-tools 22.1.0.*
    - sysroot_linux-64 2.28.*
    - libstdcxx-devel_linux-64 12.4.*
    - libgcc-devel_linux-64 12.4.*
    - libz3 5.1.*
    - cuda-version 12.9.*
    - cuda-cccl
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-nvcc-tools
    - cuda-nvvm-tools
    - libcurand-dev
    - ocl-icd 2.*
    - opencl-headers

tests:
  - script:
      - sheath harden "$PREFIX"/share/doc/sheath/lanes/{lanes.cu,main.cpp} -o hardened
      - sheath++ -O2 hardened/*.cpp -o lanes
      - (printf 'P6\n1280 720\n255\n' && head -c 2764800 /dev/zero) > black.ppm
      - ./lanes black.ppm

about:
  summary: Turns CUDA into restricted, proved SYCL, and compiles that for CPUs and GPUs
  license: Apache-2.0
  license_file: LICENSE
