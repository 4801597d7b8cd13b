#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace sheath::ir {

/// Runs LLVM's passes, named as for `opt -passes=`. It keeps no analysis between runs.
class pass_runner {
public:
  explicit pass_runner(llvm::TargetMachine *target = nullptr, llvm::PipelineTuningOptions tuning = {});

  void run(llvm::Module &module, llvm::StringRef pipeline);
  void run(llvm::Function &function, llvm::StringRef pipeline);

private:
  llvm::PassBuilder builder_;
  llvm::LoopAnalysisManager loops_;
  llvm::FunctionAnalysisManager functions_;
  llvm::CGSCCAnalysisManager call_graph_;
  llvm::ModuleAnalysisManager modules_;
};

} // namespace sheath::ir
