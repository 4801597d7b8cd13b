// The contracts of a whole program: what its host code establishes for each launch, and the host code's own.
#pragma once

#include "frontend/source.hpp"
#include "verify/verify.hpp"

namespace sheath::verify {

class host_contracts {
public:
  /// `programs` are from `contract::compile`, one for each source. It does nothing unless one has a contract.
  host_contracts(llvm::ArrayRef<ir::program> programs, llvm::ArrayRef<frontend::source> sources,
                 const frontend::overlay &in_memory);
  ~host_contracts();

  /// Whether there are contracts, and the host code is known. Then `launches_of` has more facts than any other.
  bool has_launches() const;
  std::vector<std::vector<launch>> launches_of(llvm::ArrayRef<const ir::kernel *> kernels) const;

  /// Adds to the kernels' verdicts, once they have all been verified. `is_as_launched` is false if that was for another
  /// geometry. Returns the findings about the host's own contracts.
  std::vector<report::finding> conclude(llvm::ArrayRef<const ir::kernel *> kernels,
                                        llvm::MutableArrayRef<kernel_result> verdicts, bool is_as_launched) const;

private:
  std::vector<launch> launches_of(const ir::kernel &kernel) const;

  struct findings;
  std::unique_ptr<findings> found_;
};

} // namespace sheath::verify
