// Writes the structs of <sheath/abi/launch.hpp> as constants of the host module, field by field.
#include "codegen/image.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace sheath::codegen {
namespace {

static_assert(sizeof(abi::argument) == 16 && sizeof(abi::kernel) == 104 && sizeof(abi::cuda_code) == 16 &&
                  sizeof(abi::image) == 40,
              "this file must follow the launch descriptor");

class descriptor_writer {
public:
  explicit descriptor_writer(llvm::Module &module) : module_(module), context_(module.getContext()) {}

  llvm::Constant *image_of(const image &built) {
    std::vector<llvm::Constant *> kernels;
    kernels.reserve(built.kernels.size());
    for (std::size_t i = 0; i < built.kernels.size(); ++i)
      kernels.push_back(kernel_of(built, i));
    std::vector<llvm::Constant *> codes;
    codes.reserve(built.cuda.codes.size());
    for (const cuda_code &code : built.cuda.codes)
      codes.push_back(record({word(code.architecture), word(code.is_ptx), text(code.bytes, llvm::Align(16))}));
    return record({word(abi::version), word(kernels.size()), array(kernels), array(codes), word(codes.size()), null()});
  }

private:
  llvm::Constant *kernel_of(const image &built, std::size_t index) {
    const ir::kernel &kernel = built.kernels[index];
    const cuda_kernel cuda = built.cuda.kernels.empty() ? cuda_kernel{} : built.cuda.kernels[index];
    std::vector<llvm::Constant *> arguments;
    for (const auto &[i, each] : llvm::enumerate(kernel.parameters)) {
      const abi::access use = cuda.accesses.empty() ? abi::access::none : cuda.accesses[i];
      arguments.push_back(record({word(each.closure_offset), word(each.size), word(llvm::to_underlying(each.kind)),
                                  word(llvm::to_underlying(use))}));
    }

    const cpu_kernel *cpu = built.cpu.empty() ? nullptr : &built.cpu[index];
    std::vector<llvm::Constant *> fields{
        text(built.stable_names[index]), text(kernel.name),         text(cuda.symbol),
        text(cuda.separate_symbol),      array(arguments),          word(arguments.size()),
        word(kernel.closure_size),       word(abi::max_group_size), word(cpu != nullptr ? cpu->scratch_per_item : 0)};
    fields.insert(fields.end(), {word(cuda.is_traced), word(cuda.prints), word(cuda.separate_is_flat)});
    for (std::size_t level = 0; level < abi::cpu_level_count; ++level)
      fields.push_back(cpu != nullptr ? module_.getFunction(cpu->symbols[level]) : null());
    fields.push_back(text(built.traits[index], llvm::Align::Of<abi::trait>()));
    return record(fields);
  }

  llvm::Constant *null() { return llvm::ConstantPointerNull::get(llvm::PointerType::get(context_, 0)); }
  llvm::Constant *word(std::uint64_t value) { return llvm::ConstantInt::get(llvm::Type::getInt32Ty(context_), value); }
  static llvm::Constant *record(llvm::ArrayRef<llvm::Constant *> fields) {
    return llvm::ConstantStruct::getAnon(fields);
  }

  /// Null for empty text.
  llvm::Constant *text(llvm::StringRef bytes, llvm::Align alignment = {}) {
    return bytes.empty() ? null() : address_of(llvm::ConstantDataArray::getString(context_, bytes), alignment);
  }
  llvm::Constant *array(llvm::ArrayRef<llvm::Constant *> records) {
    if (records.empty())
      return null();
    return address_of(llvm::ConstantArray::get(llvm::ArrayType::get(records[0]->getType(), records.size()), records),
                      llvm::Align(8));
  }
  llvm::Constant *address_of(llvm::Constant *value, llvm::Align alignment) {
    auto *variable =
        new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, "sheath");
    variable->setAlignment(alignment);
    return variable;
  }

  llvm::Module &module_;
  llvm::LLVMContext &context_;
};

llvm::Error link_cpu_kernels(const image &built, llvm::Module &host) {
  auto kernels = llvm::parseBitcodeFile({built.cpu_bitcode, "kernels"}, host.getContext());
  if (!kernels)
    return kernels.takeError();
  (*kernels)->setTargetTriple(host.getTargetTriple());
  if (llvm::Linker::linkModules(host, std::move(*kernels)))
    return llvm::createStringError("cannot link the CPU's kernels to the host code");
  for (const cpu_kernel &kernel : built.cpu)
    for (const std::string &symbol : kernel.symbols)
      host.getFunction(symbol)->setLinkage(llvm::GlobalValue::InternalLinkage);
  return llvm::Error::success();
}

void add_to_list_of_images(llvm::GlobalVariable &image, llvm::Module &host) {
  auto *entry =
      new llvm::GlobalVariable(host, image.getType(), false, llvm::GlobalValue::PrivateLinkage, &image, "sheath");
  entry->setSection("sheath_images");
  entry->setAlignment(llvm::Align::Of<abi::image *>());
  llvm::appendToUsed(host, entry);
}

/// A function that passes the image to one of the runtime's.
llvm::Function *caller_of(llvm::StringRef name, llvm::GlobalVariable &defined) {
  llvm::Module &host = *defined.getParent();
  llvm::IRBuilder<> builder(host.getContext());
  auto *caller = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                        llvm::GlobalValue::InternalLinkage, name + ".caller", host);
  builder.SetInsertPoint(llvm::BasicBlock::Create(host.getContext(), "", caller));
  builder.CreateCall(host.getOrInsertFunction(name, builder.getVoidTy(), defined.getType()), {&defined});
  builder.CreateRetVoid();
  return caller;
}

} // namespace

llvm::Error embed_image(const image &built, llvm::Module &host) {
  if (!built.cpu.empty())
    if (llvm::Error error = link_cpu_kernels(built, host))
      return error;
  llvm::Constant *contents = descriptor_writer(host).image_of(built);
  auto *defined =
      new llvm::GlobalVariable(host, contents->getType(), false, llvm::GlobalValue::InternalLinkage, contents);
  defined->setAlignment(llvm::Align::Of<abi::image>());
  llvm::GlobalVariable *declared = host.getNamedGlobal(image_symbol);
  defined->takeName(declared);
  declared->replaceAllUsesWith(defined);
  declared->eraseFromParent();
  add_to_list_of_images(*defined, host);
  constexpr int before_the_program = 100;
  llvm::appendToGlobalCtors(host, caller_of("__sheath_add_image", *defined), before_the_program);
  llvm::appendToGlobalDtors(host, caller_of("__sheath_remove_image", *defined), before_the_program);
  return llvm::Error::success();
}

} // namespace sheath::codegen
