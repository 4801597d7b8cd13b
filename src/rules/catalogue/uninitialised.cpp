// Device memory, local memory and the variables of kernels are written before they are read.
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"

#include <clang/Analysis/Analyses/UninitializedValues.h>
#include <clang/Analysis/AnalysisDeclContext.h>

namespace sheath::rules {
namespace {

struct use_reporter : clang::UninitVariablesHandler {
  use_reporter(const code &all, findings &found) : program(all), out(found) {}

  void handleUseOfUninitVariable(const clang::VarDecl *variable, const clang::UninitUse &use) override {
    const bool is_sure = use.getKind() >= clang::UninitUse::AfterDecl;
    if (const report::location where = program.place_of(*use.getUser());
        program.is_own(where) && !use.isConstRefOrPtrUse())
      out.add(is_sure, where,
              "'" + variable->getName() + (is_sure ? "' is" : "' may be") +
                  " read here before it is written; give it a value where it is declared");
  }

  const code &program;
  findings &out;
};

/// A variable that lives in a register leaves no trace in the kernel IR.
void check_variables(const subject &program, const routine &each, findings &out) {
  const auto lacks_value = [](const clang::Decl *declared) {
    return llvm::isa<clang::VarDecl>(declared) && !llvm::cast<clang::VarDecl>(declared)->hasInit();
  };
  if (llvm::none_of(each.nodes, [&](const clang::Stmt *node) {
        return llvm::isa<clang::DeclStmt>(node) &&
               llvm::any_of(llvm::cast<clang::DeclStmt>(node)->decls(), lacks_value);
      }))
    return;
  clang::AnalysisDeclContext analysis(nullptr, each.function);
  analysis.getCFGBuildOptions().setAllAlwaysAdd();
  use_reporter reporter(program.code, out);
  clang::UninitVariablesAnalysisStats unused{};
  if (const clang::CFG *graph = analysis.getCFG())
    clang::runUninitializedVariablesAnalysis(*each.function, *graph, analysis, reporter, unused);
}

} // namespace

void check_uninitialised(const subject &program, findings &out) {
  program.add_proofs("verify.unwritten", out);
  for (const routine &each : program.code.routines())
    if (each.is_on_device)
      check_variables(program, each, out);
  follow_contents(program, out);
  program.add_blind_spots(out);
}

} // namespace sheath::rules
