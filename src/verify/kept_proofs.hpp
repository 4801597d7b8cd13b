// Proofs through the cache. A verdict depends on nothing but a kernel's module, its launches, the options and the
// effort that it may spend, so it is the same whether it is found there or made.
#pragma once

#include "verify/verify.hpp"

namespace sheath::verify {

class kept_proofs {
public:
  explicit kept_proofs(llvm::ArrayRef<ir::program> programs);

  /// As `verify_kernel`, for a kernel of those programs.
  [[nodiscard]] kernel_result verify(const ir::kernel &kernel, llvm::ArrayRef<launch> launches,
                                     const options &given) const;

private:
  llvm::DenseMap<const llvm::Module *, std::string> digests_;
};

} // namespace sheath::verify
