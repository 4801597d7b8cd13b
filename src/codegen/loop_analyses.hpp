// LLVM's analyses of how a function's values change from round to round of its loops.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace sheath::codegen {

struct loop_analyses {
  explicit loop_analyses(llvm::Function &function)
      : dominators(function), loops(dominators), no_library(function.getParent()->getTargetTriple()),
        library(no_library), assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl no_library;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

} // namespace sheath::codegen
