// kernel-ir FILE [FLAG...]: prints the kernels of a file as the front end hands them out.
#include "frontend/kernels.hpp"
#include "report/render.hpp"

#include <llvm/IR/Verifier.h>

using namespace sheath;

int main(int argc, const char **argv) {
  const auto compile = [&]() -> llvm::Expected<ir::program> {
    auto sources = frontend::sources_from_files({argv[1]}, std::vector<std::string>(argv + 2, argv + argc));
    if (!sources)
      return sources.takeError();
    return frontend::compile_kernels(sources->front());
  };
  llvm::Expected<ir::program> program = compile();
  if (!program) {
    report::render_text(report::findings_of(program.takeError()), llvm::errs());
    return 2;
  }
  for (const ir::kernel &kernel : program->kernels) {
    llvm::outs() << "kernel " << kernel.name << " at line " << kernel.where.line << ", at most " << kernel.max_items;
    if (const auto &items = kernel.required_items)
      llvm::outs() << ", exactly " << (*items)[0] << 'x' << (*items)[1] << 'x' << (*items)[2];
    llvm::outs() << '\n';
    for (const ir::parameter &parameter : kernel.parameters)
      llvm::outs() << "  " << parameter.name << ": " << parameter.size << " bytes, elements of "
                   << parameter.element_size << (parameter.is_signed ? ", signed\n" : "\n");
    llvm::outs() << *kernel.function;
  }
  return llvm::verifyModule(*program->module, &llvm::errs()) ? 4 : 0;
}
