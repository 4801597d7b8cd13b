#include "ir/passes.hpp"

namespace sheath::ir {

pass_runner::pass_runner(llvm::TargetMachine *target, llvm::PipelineTuningOptions tuning) : builder_(target, tuning) {
  builder_.registerModuleAnalyses(modules_);
  builder_.registerCGSCCAnalyses(call_graph_);
  builder_.registerFunctionAnalyses(functions_);
  builder_.registerLoopAnalyses(loops_);
  builder_.crossRegisterProxies(loops_, functions_, call_graph_, modules_);
}

void pass_runner::run(llvm::Module &module, llvm::StringRef pipeline) {
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder_.parsePassPipeline(passes, pipeline))
    llvm::report_fatal_error(std::move(error));
  passes.run(module, modules_);
  modules_.clear();
}

void pass_runner::run(llvm::Function &function, llvm::StringRef pipeline) {
  llvm::FunctionPassManager passes;
  if (llvm::Error error = builder_.parsePassPipeline(passes, pipeline))
    llvm::report_fatal_error(std::move(error));
  passes.run(function, functions_);
  functions_.clear();
}

} // namespace sheath::ir
