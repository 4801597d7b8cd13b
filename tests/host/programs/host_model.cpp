// host-model FILE...: prints the model of a host program.
#include "frontend/source.hpp"
#include "host/kernels.hpp"
#include "report/render.hpp"

using namespace sheath;

int main(int argc, const char **argv) {
  auto sources = frontend::sources_from_files(std::vector<std::string>(argv + 1, argv + argc), {});
  auto parsed = sources ? host::parse_program(*sources, {}) : sources.takeError();
  if (!parsed) {
    report::render_text(report::findings_of(parsed.takeError()), llvm::errs());
    return 2;
  }
  host::print(parsed->model, llvm::outs());
}
