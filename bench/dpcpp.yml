# Intel's SYCL compiler and its CPU runtime: the peer on the CPU.
name: sheath-dpcpp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - dpcpp_linux-64=2025.3
  - intel-opencl-rt
