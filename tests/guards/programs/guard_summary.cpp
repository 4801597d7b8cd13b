// guard-summary FILE [FLAG...]: prints what the guards of each SYCL kernel evaluate, check and leave out.
#include "frontend/kernels.hpp"
#include "report/render.hpp"
#include "verify/guards/summary.hpp"

using namespace sheath;

namespace {

void print_lines(llvm::StringRef title, llvm::ArrayRef<report::location> places) {
  llvm::outs() << "  " << title << ':';
  for (const report::location &place : places)
    llvm::outs() << ' ' << place.line;
  llvm::outs() << (places.empty() ? " nothing\n" : "\n");
}

} // namespace

int main(int argc, const char **argv) {
  auto sources = frontend::sources_from_files({argv[1]}, std::vector<std::string>(argv + 2, argv + argc));
  llvm::Expected<ir::program> program = sources ? frontend::compile_kernels(sources->front()) : sources.takeError();
  if (!program) {
    report::render_text(report::findings_of(program.takeError()), llvm::errs());
    return 2;
  }
  for (const ir::kernel &kernel : program->kernels) {
    const verify::guard_summary summary = verify::summarise_guards(kernel);
    llvm::outs() << "kernel " << kernel.name << '\n';
    for (const std::string &condition : summary.preconditions)
      llvm::outs() << "  needs " << condition << '\n';
    print_lines("proved", summary.proved);
    print_lines("checked", summary.checked);
    print_lines("unguarded", summary.unguarded);
  }
}
