#include "frontend/opencl/lower.hpp"

#include "spaces/questions.hpp"

namespace sheath::frontend::opencl {
namespace {

llvm::Value *lower_call(call_site &site) {
  if (site.call.isInlineAsm())
    return unknown_call(site, "inline assembly");
  if (site.name == "printf") {
    llvm::SmallVector<llvm::Value *> pointers = site.arguments();
    llvm::erase_if(pointers, [](const llvm::Value *each) { return !each->getType()->isPointerTy(); });
    return lower_printf(site, pointers);
  }
  if (site.name == "__translate_sampler_initializer")
    return site.opaque(ir::opaque::texel);
  // Every other built-in is overloaded, so its name is mangled.
  if (!site.call.getCalledOperand()->getName().starts_with("_Z"))
    return nullptr;
  for (const lowering family : {lower_work_item, lower_memory, lower_atomic, lower_arithmetic})
    if (llvm::Value *lowered = family(site))
      return lowered;
  return unknown_call(site, site.name); // whatever its attributes say, it may differ between work-items
}

} // namespace

llvm::StringRef first_type(const call_site &site) {
  llvm::StringRef type = site.call.getCalledOperand()->getName().split(site.name).second;
  for (const llvm::StringRef qualifier : {"P", "U3AS1", "U3AS3", "U3AS4", "V", "K", "U7_Atomic"})
    type.consume_front(qualifier);
  return type;
}

bool is_signed(const call_site &site) {
  llvm::StringRef type = first_type(site);
  if (type.starts_with("Dv"))
    type = type.split('_').second;
  return !type.empty() && llvm::StringRef("casil").contains(type.front());
}

void lower(llvm::Function &function) {
  spaces::adopt_opencl_questions(function);
  lower_calls(function, lower_call);
}

} // namespace sheath::frontend::opencl
