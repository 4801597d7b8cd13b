// Vector loads and stores, asynchronous copies and images.
#include "frontend/opencl/lower.hpp"

#include "ir/kernel.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace sheath::frontend::opencl {
namespace {

unsigned length_of(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

/// Where `vload` and `vstore` find a value of type `stored`. The aligned forms give three elements the room of four.
llvm::Value *vector_address(call_site &site, llvm::Type *stored, unsigned first_argument) {
  const bool is_padded = length_of(stored) == 3 && llvm::StringRef(site.name).contains("a_half");
  llvm::Type *step = llvm::ArrayType::get(stored->getScalarType(), is_padded ? 4 : length_of(stored));
  return site.CreateGEP(step, site.argument(first_argument + 1), site.argument(first_argument));
}

llvm::Type *stored_type(call_site &site, llvm::Type *value) {
  return llvm::StringRef(site.name).contains("_half") ? value->getWithNewType(site.getHalfTy()) : value;
}

llvm::Value *load_vector(call_site &site) {
  llvm::Type *stored = stored_type(site, site.type());
  llvm::Value *loaded = site.CreateAlignedLoad(stored, vector_address(site, stored, 0), llvm::Align(1));
  return stored == site.type() ? loaded : site.CreateFPExt(loaded, site.type());
}

llvm::Value *store_vector(call_site &site) {
  llvm::Value *value = site.argument(0);
  llvm::Type *stored = stored_type(site, value->getType());
  if (stored != value->getType())
    value = ir::call(site, ir::opaque::pure, site.name, stored, value);
  return site.CreateAlignedStore(value, vector_address(site, stored, 1), llvm::Align(1));
}

/// The size of the mangled scalar or vector type at the start of `type`.
unsigned size_of(llvm::StringRef type) {
  unsigned length = 1;
  if (type.consume_front("Dv") && !type.consumeInteger(10, length))
    type.consume_front("_");
  const unsigned element = llvm::StringSwitch<unsigned>(type.take_front())
                               .Cases({"c", "a", "h"}, 1)
                               .Cases({"s", "t", "D"}, 2)
                               .Cases({"i", "j", "f"}, 4)
                               .Default(8);
  return element * (length == 3 ? 4 : length);
}

llvm::Value *call_named(call_site &site, llvm::StringRef name, llvm::Type *result,
                        llvm::ArrayRef<llvm::Value *> operands) {
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *operand : operands)
    types.push_back(operand->getType());
  return site.CreateCall(
      site.call.getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), operands);
}

/// The stride of a strided copy applies to its global side.
llvm::Value *start_copy(call_site &site) {
  llvm::Value *one = site.getInt64(1);
  llvm::Value *stride = site.call.arg_size() == 5 ? site.argument(3) : one;
  const bool to_local = site.argument(0)->getType()->getPointerAddressSpace() == ir::space::local;
  site.barrier(0);
  llvm::Value *to = site.CreateAddrSpaceCast(site.argument(0), site.getPtrTy());
  llvm::Value *from = site.CreateAddrSpaceCast(site.argument(1), site.getPtrTy());
  return call_named(site, ir::async_copy_name, site.type(),
                    {to, from, site.argument(2), site.getInt64(size_of(first_type(site))), to_local ? one : stride,
                     to_local ? stride : one, site.arguments().back()});
}

llvm::Value *wait_for_copies(call_site &site) {
  constexpr unsigned most_events = 64;
  const auto *count = llvm::dyn_cast<llvm::ConstantInt>(site.argument(0));
  if (count == nullptr || count->getZExtValue() > most_events)
    return unknown_call(site, "wait_group_events with a varying number of events");
  llvm::Value *barrier = site.barrier(0);
  for (unsigned index = 0; index < count->getZExtValue(); ++index)
    call_named(site, ir::async_wait_name, site.getVoidTy(),
               site.CreateLoad(site.getPtrTy(), site.CreateConstGEP1_64(site.getPtrTy(), site.argument(1), index)));
  return barrier;
}

/// An image that is written is an array of 16-byte texels, with rows and slices longer than any device's.
llvm::Value *texel_address(call_site &site) {
  constexpr std::uint64_t pitch = 1 << 18;
  llvm::Value *coordinates = site.argument(1);
  llvm::Value *index = nullptr;
  if (!coordinates->getType()->isVectorTy())
    index = site.CreateSExt(coordinates, site.getInt64Ty());
  else
    for (unsigned axis = std::min(length_of(coordinates->getType()), 3U); axis-- > 0;) {
      llvm::Value *along = site.CreateSExt(site.CreateExtractElement(coordinates, axis), site.getInt64Ty());
      index = index == nullptr ? along : site.CreateAdd(site.CreateMul(index, site.getInt64(pitch)), along);
    }
  return site.CreateGEP(llvm::FixedVectorType::get(site.getInt32Ty(), 4), site.argument(0), index);
}

llvm::Value *read_image(call_site &site) {
  if (first_type(site).contains("_ro"))
    return site.opaque(ir::opaque::texel);
  return site.call.arg_size() == 2 ? site.CreateLoad(site.type(), texel_address(site)) : nullptr;
}

llvm::Value *write_image(call_site &site) {
  return site.call.arg_size() == 3 ? site.CreateStore(site.argument(2), texel_address(site)) : nullptr;
}

constexpr lowering_row prefixes[] = {
    {"vload", load_vector},
    {"vstore", store_vector},
    {"async_work_group_", start_copy},
    {"wait_group_events", wait_for_copies},
    {"prefetch", [](call_site &s) -> llvm::Value * { return s.getTrue(); }},
    {"read_image", read_image},
    {"write_image", write_image},
    {"get_image_", [](call_site &s) { return s.opaque(ir::opaque::pure); }},
};

} // namespace

llvm::Value *lower_memory(call_site &site) {
  const auto *row = llvm::find_if(prefixes, [&](const lowering_row &each) { return site.name.starts_with(each.name); });
  return row != std::end(prefixes) ? row->lower(site) : nullptr;
}

} // namespace sheath::frontend::opencl
