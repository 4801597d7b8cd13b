// The functions of <math.h>, which CUDA and OpenCL share.
#include "frontend/lowering.hpp"

namespace sheath::frontend {
namespace {

namespace id = llvm::Intrinsic;

/// Those whose results are the same on every device.
constexpr std::pair<llvm::StringRef, id::ID> exact[] = {
    {"ceil", id::ceil}, {"copysign", id::copysign}, {"fabs", id::fabs},   {"floor", id::floor},
    {"fma", id::fma},   {"fmax", id::maxnum},       {"fmin", id::minnum}, {"nearbyint", id::rint},
    {"rint", id::rint}, {"round", id::round},       {"trunc", id::trunc}, {"sqrt", id::sqrt},
};

/// Those that give further results through pointers.
constexpr llvm::StringRef with_outputs[] = {"fast_sincos", "fract",  "frexp",  "lgamma_r",
                                            "modf",        "remquo", "sincos", "sincospi"};

bool is_pointer(const llvm::Value *value) { return value->getType()->isPointerTy(); }

llvm::Value *lower_with_outputs(call_site &site, llvm::StringRef name) {
  llvm::SmallVector<llvm::Value *> inputs = site.arguments();
  llvm::erase_if(inputs, is_pointer);
  if (inputs.empty())
    return nullptr;
  llvm::Type *output = inputs.front()->getType();
  if (name == "frexp" || name == "remquo" || name == "lgamma_r")
    output = output->getWithNewType(site.getInt32Ty());

  for (unsigned index = inputs.size(); index < site.call.arg_size(); ++index)
    site.CreateStore(ir::call(site, ir::opaque::pure, (name + "." + llvm::Twine(index)).str(), output, inputs),
                     site.argument(index));
  if (site.type()->isVoidTy())
    return site.getTrue();
  return ir::call(site, ir::opaque::pure, (name + ".0").str(), site.type(), inputs);
}

} // namespace

llvm::Value *lower_maths(call_site &site, llvm::StringRef name) {
  llvm::SmallVector<llvm::Value *> operands = site.arguments();
  if (llvm::is_contained(with_outputs, name))
    return lower_with_outputs(site, name);
  if (llvm::any_of(operands, is_pointer))
    return nullptr;
  const auto *row = llvm::find_if(exact, [&](const auto &each) { return each.first == name; });
  if (row != std::end(exact) && llvm::all_of(operands, [&](auto *each) { return each->getType() == site.type(); }))
    return site.intrinsic(row->second, operands);
  return ir::call(site, ir::opaque::pure, name, site.type(), operands);
}

} // namespace sheath::frontend
