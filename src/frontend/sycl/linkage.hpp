// `SYCL_EXTERNAL`: device code that crosses files, and so is put together when the program is linked.
#pragma once

#include "ir/kernel.hpp"

#include <llvm/Support/Error.h>

#include <set>

namespace sheath::frontend {

struct device_unit;

/// A file's device code before it is normalised. It is empty unless the file exports or imports a function.
struct device_part {
  std::set<std::string> exports{};
  std::set<std::string> imports{};
  std::vector<ir::kernel> kernels{}; ///< without their functions
  std::vector<std::string> kernel_symbols{};
  std::string bitcode{};

  /// Whether its kernels can be built only with other files.
  bool is_incomplete() const { return !imports.empty() && !kernels.empty(); }
};

/// Whether the user declared this function `SYCL_EXTERNAL`, and no other file has a copy of it.
bool crosses_files(const llvm::Function &function, const device_unit &unit);

device_part device_part_of(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels);

/// The kernels of `part`, normalised, with the functions of `others` that they call. A function that none defines is a
/// failure, and so is recursion through several files.
llvm::Expected<ir::program> link_kernels(const device_part &part, llvm::ArrayRef<device_part> others);

} // namespace sheath::frontend
