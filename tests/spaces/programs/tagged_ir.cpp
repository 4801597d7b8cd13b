// tagged-ir FILE [FLAG...]: prints the kernels of a file as a target without generic pointers gets them.
#include "frontend/kernels.hpp"
#include "report/render.hpp"
#include "spaces/lower.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

using namespace sheath;

int main(int argc, const char **argv) {
  auto sources = frontend::sources_from_files({argv[1]}, std::vector<std::string>(argv + 2, argv + argc));
  llvm::Expected<ir::program> program = sources ? frontend::compile_kernels(sources->front()) : sources.takeError();
  if (!program) {
    report::render_text(report::findings_of(program.takeError()), llvm::errs());
    return 2;
  }
  llvm::StripDebugInfo(*program->module);
  spaces::lower_to_tags(*program->module, {.global = 1, .local = 3, .constant = 2, .own = 0});
  llvm::outs() << *program->module;
  return llvm::verifyModule(*program->module, &llvm::errs()) ? 4 : 0;
}
