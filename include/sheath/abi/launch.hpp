// The launch descriptor: all that the compiler and the runtime share.
#pragma once

#include <sheath/abi/conventions.hpp>
#include <sheath/abi/traits.hpp>

#include <cstddef>
#include <cstdint>

namespace sheath::abi {

/// Raised with every change to this folder, so that the runtime can refuse an object from another compiler.
inline constexpr std::uint32_t version = 5;

/// One field of a kernel's closure.
struct argument {
  std::uint32_t offset;
  std::uint32_t size;
  argument_kind kind;
  access use; ///< `none` unless the kernel `is_traced`
};

/// The instruction-set levels that CPU kernels are built for: x86-64, x86-64-v3 and x86-64-v4.
enum class cpu_level : std::uint32_t { baseline, avx2, avx512 };
inline constexpr std::size_t cpu_level_count = 3;

/// Runs the groups numbered [first, last), counted with axis 0 fastest, one after another on the calling thread.
/// `local` and `scratch` belong to that thread. Scratch holds what work-items keep across barriers, and has
/// `kernel::scratch_per_item` bytes for each work-item of a group whose size is rounded up to whole sub-groups.
using cpu_entry = void (*)(const void *closure, const geometry *shape, std::uint64_t first, std::uint64_t last,
                           void *local, void *scratch);

/// The second parameter of a CUDA kernel, after its closure. CUDA allows only 65,535 groups along y and z, so the
/// runtime cuts a larger launch into slices. Local memory is CUDA's dynamic shared memory.
struct cuda_slice {
  std::uint32_t first_group[2]; ///< along y and z
  std::uint32_t groups[2];      ///< of the whole launch, along y and z
};

struct guards;
struct spirv_kernel;

struct kernel {
  const char *name;           ///< `__builtin_sycl_unique_stable_name` of the kernel's name type
  const char *source_name;    ///< for messages
  const char *cuda_name;      ///< its symbol in the CUDA code
  const char *cuda_fast_name; ///< null, or that of its fast variant
  const guards *guarded;      ///< null if it has neither checks nor a fast variant
  const argument *arguments;
  std::uint32_t argument_count;
  std::uint32_t closure_size;
  std::uint32_t max_items; ///< the largest group that the code was built for
  std::uint32_t scratch_per_item;
  std::uint32_t is_traced; ///< 1 if the `use` of its arguments covers all the memory that it shares with other commands
  std::uint32_t prints;    ///< 1 if it calls `printf`
  cpu_entry cpu[cpu_level_count];      ///< null where the program was not built for the CPU
  cpu_entry cpu_fast[cpu_level_count]; ///< null at a level that has no fast variant
  const trait *traits;                 ///< null, or a list with an end
  const spirv_kernel *spirv;           ///< null where the program was not built for OpenCL
};

/// Code for NVIDIA GPUs, holding every kernel of an image.
struct cuda_code {
  std::uint32_t architecture; ///< 90 for sm_90
  std::uint32_t is_ptx;       ///< 1 for PTX text with its terminating zero, 0 for machine code
  const void *data;
};

/// The kernels of one source file.
struct image {
  std::uint32_t abi_version;
  std::uint32_t kernel_count;
  const kernel *kernels;
  const cuda_code *cuda;
  std::uint32_t cuda_count;
  void *loaded; ///< null at first; the runtime's own, for what it has loaded from this image
};

} // namespace sheath::abi

/// This source file's image. sheath++ defines it with internal linkage, because the names of kernels from different
/// files can be equal.
extern "C" [[gnu::visibility("hidden")]] sheath::abi::image __sheath_image;

/// The linker gathers the addresses of a program's or a shared library's images in the section `sheath_images`.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] sheath::abi::image *__start_sheath_images[],
    *__stop_sheath_images[];

/// Each file with kernels calls these as it is loaded and unloaded, so that `sheath::seal()` finds the images of
/// all shared libraries too.
extern "C" void __sheath_add_image(sheath::abi::image *added) noexcept;
extern "C" void __sheath_remove_image(sheath::abi::image *removed) noexcept;
