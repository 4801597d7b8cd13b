#include "frontend/sycl/linkage.hpp"

#include "frontend/device_unit.hpp"
#include "ir/location.hpp"
#include "ir/repeated_calls.hpp"
#include "spaces/questions.hpp"

#include <clang/AST/Attr.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>

namespace sheath::frontend {
namespace {

/// Adds a file's exported functions. All else in it stays its own, since kernels' names can be equal across files.
llvm::Error add_library(llvm::Module &whole, const device_part &library) {
  auto module = llvm::parseBitcodeFile({library.bitcode, "kernels"}, whole.getContext());
  if (!module)
    return module.takeError();
  for (llvm::Function &function : **module)
    if (!function.isDeclaration() && !library.exports.contains(function.getName().str())) {
      function.setComdat(nullptr);
      function.setVisibility(llvm::GlobalValue::DefaultVisibility);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  if (llvm::Linker::linkModules(whole, std::move(*module)))
    return llvm::createStringError("cannot link device code across files");
  return llvm::Error::success();
}

/// Once all calls are inlined, one that remains is recursive or has no definition.
llvm::Error check_calls(const ir::kernel &kernel, const std::set<std::string> &imports) {
  for (const llvm::Instruction &instruction : llvm::instructions(*kernel.function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr)
      continue;
    const llvm::Function *callee = call->getCalledFunction();
    const std::string name = "'" + llvm::demangle(call->getCalledOperand()->getName()) + "'";
    const report::location where = call->getDebugLoc() ? ir::location_of(call->getDebugLoc()) : kernel.where;
    if (callee == nullptr)
      return report::refusal("kernel.undefined", "two files give " + name + " different types; declare it in a header",
                             where);
    if (!callee->isDeclaration())
      return report::refusal("kernel.recursion", "a kernel cannot call " + name + " recursively; use a loop", where);
    if (imports.contains(callee->getName().str()))
      return report::refusal("kernel.undefined",
                             "no file of this link defines " + name + " as SYCL_EXTERNAL; add the one that does",
                             where);
  }
  return llvm::Error::success();
}

} // namespace

bool crosses_files(const llvm::Function &function, const device_unit &unit) {
  const clang::FunctionDecl *declared =
      function.hasExternalLinkage() || function.hasWeakODRLinkage() ? unit.declaration_of(function) : nullptr;
  return declared != nullptr && declared->getMostRecentDecl()->hasAttr<clang::SYCLExternalAttr>() &&
         !unit.syntax.getSourceManager().isInSystemHeader(
             unit.syntax.getSourceManager().getExpansionLoc(declared->getLocation())) &&
         !function.getName().starts_with("__sheath_");
}

device_part device_part_of(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels) {
  device_part part;
  for (const llvm::Function &function : unit.module)
    if (crosses_files(function, unit))
      (function.isDeclaration() ? part.imports : part.exports).insert(function.getName().str());
  if (part.imports.empty() && part.exports.empty())
    return part;
  part.kernels = kernels;
  for (ir::kernel &kernel : part.kernels)
    part.kernel_symbols.push_back(std::exchange(kernel.function, nullptr)->getName().str());
  llvm::raw_string_ostream out(part.bitcode);
  llvm::WriteBitcodeToFile(unit.module, out);
  return part;
}

llvm::Expected<ir::program> link_kernels(const device_part &part, llvm::ArrayRef<device_part> others) {
  ir::program whole{.context = std::make_unique<llvm::LLVMContext>(), .kernels = part.kernels};
  if (llvm::Error error = llvm::parseBitcodeFile({part.bitcode, "kernels"}, *whole.context).moveInto(whole.module))
    return error;

  std::set<std::string> imports = part.imports;
  std::set<std::string> defined = part.exports;
  const auto is_needed = [&](const device_part &library) {
    return llvm::any_of(library.exports,
                        [&](const std::string &name) { return imports.contains(name) && !defined.contains(name); });
  };
  for (const device_part *library = nullptr; (library = llvm::find_if(others, is_needed)) != others.end();) {
    if (llvm::Error error = add_library(*whole.module, *library))
      return error;
    imports.insert(library->imports.begin(), library->imports.end());
    defined.insert(library->exports.begin(), library->exports.end());
  }

  for (auto [kernel, symbol] : llvm::zip_equal(whole.kernels, part.kernel_symbols))
    kernel.function = whole.module->getFunction(symbol);
  for (const ir::kernel &kernel : whole.kernels)
    ir::share_repeated_calls(*kernel.function);
  if (llvm::Error error = spaces::specialise(whole))
    return error;
  for (const ir::kernel &kernel : whole.kernels)
    if (llvm::Error error = check_calls(kernel, imports))
      return error;
  return whole;
}

} // namespace sheath::frontend
