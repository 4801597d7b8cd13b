// The kernel IR: LLVM IR for the nvptx64 data layout, with Sheath's built-ins in place of any target's.
//
// In a kernel that a front end hands out, every call that can be inlined is, variables are in SSA form, atomics and
// fences are LLVM's instructions, and contraction has been decided. Nothing else has been optimised, because
// optimisers add and remove racy accesses.
#pragma once

#include "report/finding.hpp"

#include <sheath/abi/conventions.hpp>

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sheath::ir {

/// Address spaces, as numbered in the IR. Private memory is reached through generic pointers to `alloca`s.
namespace space {
inline constexpr unsigned generic = 0;
inline constexpr unsigned global = 1;
inline constexpr unsigned local = 3;
inline constexpr unsigned constant = 4;
} // namespace space

enum class language { cuda, opencl, sycl };

/// What the source says about one parameter of a kernel's function.
struct parameter {
  std::string name{}; ///< as the user would write it, such as `image` or `view.rows`
  abi::argument_kind kind = abi::argument_kind::value;
  std::uint32_t closure_offset = 0; ///< SYCL only
  std::uint32_t size = 0;
  std::uint32_t element_size = 1; ///< of what a pointer points to, with array extents taken off
  bool is_signed = false;
  /// For a pointer that comes with its extent, the parameters whose product is the number of elements.
  std::vector<unsigned> extent{};
};

/// A kernel, or one instance of a kernel template. A SYCL closure is unpacked into a parameter for each pointer and
/// scalar; a large array or a union stays one `byval` parameter. A local parameter is a pointer in `space::local`.
struct kernel {
  llvm::Function *function = nullptr;
  std::string name{}; ///< as the user would write it
  report::location where{};
  std::vector<parameter> parameters{};
  std::uint32_t closure_size = 0; ///< SYCL only
  /// The only size of group with which the kernel can be launched: `reqd_work_group_size`.
  std::optional<std::array<std::uint32_t, 3>> required_items{};
  std::uint32_t max_items = abi::max_group_size; ///< in a group: `__launch_bounds__`
};

/// The kernels of one source file.
struct program {
  std::unique_ptr<llvm::LLVMContext> context{};
  std::unique_ptr<llvm::Module> module{};
  language source_language = language::sycl;
  std::vector<kernel> kernels{};
  std::vector<kernel> uninstantiated{}; ///< the names and places of kernel templates that have no instance
};

} // namespace sheath::ir
