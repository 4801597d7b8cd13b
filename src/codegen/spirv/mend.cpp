#include "codegen/spirv/mend.hpp"

#include "codegen/spirv/words.hpp"
#include "frontend/opencl/lower.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Value;

/// The back end mistakes the signs of these, or writes invalid instructions for them.
constexpr llvm::StringRef on_integers[] = {"abs",    "abs_diff", "add_sat", "all",    "any",   "clamp",   "hadd",
                                           "mad_hi", "max",      "min",     "mul_hi", "rhadd", "sub_sat", "upsample"};

Value *call_again(frontend::call_site &site, const llvm::Twine &symbol, llvm::ArrayRef<Value *> arguments) {
  const auto types = llvm::map_to_vector(arguments, [](Value *each) { return each->getType(); });
  llvm::FunctionCallee callee =
      site.call.getModule()->getOrInsertFunction(symbol.str(), llvm::FunctionType::get(site.type(), types, false));
  llvm::cast<llvm::Function>(callee.getCallee())->setCallingConv(site.call.getCallingConv());
  llvm::CallInst *made = site.CreateCall(callee, arguments);
  made->setCallingConv(site.call.getCallingConv());
  return made;
}

/// Null if the call stays.
Value *mended_call(frontend::call_site &site) {
  llvm::StringRef symbol = site.call.getCalledOperand()->getName();
  const llvm::StringRef name = site.name;
  llvm::SmallVector<Value *> arguments = site.arguments();
  if (!symbol.starts_with("_Z") || arguments.empty())
    return nullptr;
  if (symbol.consume_front("_Z21async_work_group_copy") && symbol.consume_back("9ocl_event")) {
    arguments.insert(arguments.end() - 1, site.getInt64(1));
    return call_again(site, "_Z29async_work_group_strided_copy" + symbol + "m9ocl_event", arguments);
  }
  if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(site.type());
      vector != nullptr && name == "ldexp" && !arguments[1]->getType()->isVectorTy()) {
    arguments[1] = site.CreateVectorSplat(vector->getNumElements(), arguments[1]);
    return call_again(site, symbol.drop_back() + "Dv" + llvm::Twine(vector->getNumElements()) + "_i", arguments);
  }
  if (name == "mul24" || name == "mad24") {
    Value *product = site.CreateMul(arguments[0], arguments[1]);
    return name == "mul24" ? product : site.CreateAdd(product, arguments[2]);
  }
  const bool rounds_by_direction = site.type()->isFPOrFPVectorTy() && name.contains("_rt") && !name.ends_with("_rte");
  if ((name.starts_with("convert_") && !rounds_by_direction) ||
      (site.type()->isIntOrIntVectorTy() && llvm::is_contained(on_integers, name)))
    return frontend::opencl::lower_arithmetic(site);
  return frontend::opencl::lower_atomic(site); // it lacks some, and weakens others
}

/// A built-in that it does not know is left for the driver to link, under the name that its spaces have given it.
std::string problem_with(op what, llvm::ArrayRef<word> operands) {
  constexpr word generic_pointer = 38, linkage = 41;
  if (what == op::capability && operands[0] == generic_pointer)
    return "it needs generic pointers";
  if (what != op::decorate || operands[1] != linkage)
    return "";
  const auto [name, spaces] = llvm::StringRef(reinterpret_cast<const char *>(&operands[2])).split(".p");
  return name.starts_with("_Z") && !spaces.empty() ? "LLVM's SPIR-V back end lacks " + llvm::demangle(name) : "";
}

} // namespace

void mend_calls(llvm::Function &kernel) { frontend::lower_calls(kernel, mended_call); }

/// A null event gains an operand with each use, and SPIR-V 1.4 has no weak exchange.
llvm::Expected<std::string> mend_words(llvm::StringRef code) {
  constexpr op constant_null{46}, strong_exchange{230}, weak_exchange{231};
  constexpr std::size_t header = 5;
  std::vector<word> all(code.size() / sizeof(word));
  llvm::copy(code, reinterpret_cast<char *>(all.data()));
  section out{{all.begin(), all.begin() + header}};
  for (llvm::ArrayRef<word> rest = llvm::ArrayRef(all).drop_front(header); !rest.empty();) {
    const op what{rest.front() & 0xffff};
    const llvm::ArrayRef<word> operands = rest.slice(1, (rest.front() >> 16) - 1);
    if (std::string problem = problem_with(what, operands); !problem.empty())
      return llvm::createStringError(problem);
    out.add(what == weak_exchange ? strong_exchange : what, what == constant_null ? operands.take_front(2) : operands);
    rest = rest.drop_front(1 + operands.size());
  }
  return out.bytes().str();
}

} // namespace sheath::codegen::spirv
