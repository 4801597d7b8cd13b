// Until the prover is here.
#include "verify/verify.hpp"
#include "verify/witness.hpp"

namespace sheath::verify {

llvm::StringRef name_of(verdict outcome) {
  return outcome == verdict::proved ? "proved" : outcome == verdict::unknown ? "unknown" : "violated";
}

llvm::Error check_assumptions(const options &, llvm::ArrayRef<const ir::kernel *>) { return llvm::Error::success(); }

kernel_result verify_kernel(const ir::kernel &kernel, llvm::ArrayRef<launch>, const options &given) {
  kernel_result result{kernel.name, kernel.where};
  witness trial{.shape = {{2, 1, 1}, {64, 1, 1}}};
  if (given.grid)
    llvm::copy(*given.grid, trial.shape.groups);
  if (given.block)
    llvm::copy(*given.block, trial.shape.items);
  trial.items = {{}, {{trial.shape.groups[0] - 1, 0, 0}}};
  for (const ir::parameter &each : kernel.parameters) {
    trial.arguments.push_back({each.kind == abi::argument_kind::value ? 16U : 0U, trial.objects.size()});
    trial.objects.emplace_back();
  }
  for (auto [which, outcome] : {std::pair{property::race, &result.race},
                                {property::divergence, &result.divergence},
                                {property::bounds, &result.bounds}}) {
    trial.breaks = which;
    if (run_witness(kernel, trial))
      *outcome = verdict::violated;
  }
  result.findings.push_back({"verify.pending", report::severity::undecided, "there is no prover yet", kernel.where});
  return result;
}

} // namespace sheath::verify
