#include "codegen/image.hpp"

#include "ir/hierarchy/hierarchy.hpp"
#include "ir/traits.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>

#include <future>

namespace sheath::codegen {
namespace {

std::string bitcode_of(const llvm::Module &module) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(module, out);
  return bytes;
}

/// A copy with a context of its own, which another thread may change.
ir::program independent_copy(const ir::program &program) {
  ir::program copy{.context = std::make_unique<llvm::LLVMContext>(),
                   .source_language = program.source_language,
                   .kernels = program.kernels};
  copy.module = llvm::cantFail(llvm::parseBitcodeFile({bitcode_of(*program.module), "kernels"}, *copy.context));
  for (ir::kernel &kernel : copy.kernels)
    kernel.function = copy.module->getFunction(kernel.function->getName());
  return copy;
}

} // namespace

llvm::Expected<image> build_image(ir::program program, const targets &wanted) {
  image built{.kernels = program.kernels};
  for (ir::kernel &kernel : built.kernels) {
    built.traits.push_back(ir::traits_of(*kernel.function));
    built.stable_names.push_back(std::exchange(kernel.function, nullptr)->getName().str());
  }
  if (program.kernels.empty())
    return built;
  const bool is_debugged = wanted.cpu && wanted.cpu->optimisation == 0; // a debugger follows plain loops best
  for (const ir::kernel &kernel : program.kernels)
    ir::choose_group_form(*kernel.function, is_debugged ? abi::group_form::serial : abi::group_form::spread);
  built.guarded = guards::add_guards(program, wanted.guarding, built.warnings);

  std::future<llvm::Expected<cuda_module>> cuda;
  if (wanted.cuda)
    cuda = std::async(std::launch::async, [&, copy = independent_copy(program)]() mutable {
      guards::lower_guards(copy, built.guarded, guards::target::gpu);
      return build_for_cuda(copy, *wanted.cuda);
    });
  std::future<llvm::Expected<spirv_image>> spirv;
  if (wanted.spirv)
    spirv = std::async(std::launch::async, [&, copy = independent_copy(program)]() mutable {
      guards::lower_guards(copy, built.guarded, guards::target::cpu);
      return build_for_spirv(copy, built.guarded, *wanted.spirv);
    });
  llvm::Error errors = llvm::Error::success();
  if (wanted.cpu) {
    guards::lower_guards(program, built.guarded, guards::target::cpu);
    errors = llvm::joinErrors(std::move(errors), build_for_cpu(program, *wanted.cpu).moveInto(built.cpu));
    built.cpu_bitcode = bitcode_of(*program.module);
  }
  if (cuda.valid())
    errors = llvm::joinErrors(std::move(errors), cuda.get().moveInto(built.cuda));
  if (spirv.valid())
    errors = llvm::joinErrors(std::move(errors), spirv.get().moveInto(built.spirv));
  if (errors)
    return errors;
  return built;
}

} // namespace sheath::codegen
