// Writes the structs of <sheath/abi/launch.hpp> as constants of the host module, field by field.
#include "codegen/image.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace sheath::codegen {
namespace {

static_assert(sizeof(abi::argument) == 16 && sizeof(abi::kernel) == 136 && sizeof(abi::cuda_code) == 16 &&
                  sizeof(abi::image) == 40 && sizeof(abi::guards) == 72 && sizeof(abi::requirement) == 24 &&
                  sizeof(abi::requirements) == 24 && sizeof(abi::formula) == 16 && sizeof(abi::guarded_pointer) == 40 &&
                  sizeof(abi::region) == 24 && sizeof(abi::check_site) == 24 && sizeof(abi::spirv_module) == 56 &&
                  sizeof(abi::spirv_entry) == 48 && sizeof(abi::spirv_kernel) == 24,
              "this file must follow the launch descriptor");

/// What a back end made of a kernel and of its fast variant. Either is empty if it was not built.
template <class Built>
std::pair<Built, Built> variants(const std::vector<Built> &all, std::size_t index,
                                 const std::optional<guards::fast_variant> &fast) {
  if (all.empty())
    return {};
  return {all[index], fast ? all[fast->index] : Built{}};
}

class descriptor_writer {
public:
  explicit descriptor_writer(llvm::Module &module) : module_(module), context_(module.getContext()) {}

  llvm::Constant *image_of(const image &built) {
    add_spirv_modules(built.spirv);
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
    const guards::kernel_guards &guarded = built.guarded[index];
    std::vector<llvm::Constant *> arguments;
    for (const auto &[i, each] : llvm::enumerate(kernel.parameters)) {
      const abi::access use = guarded.uses ? (*guarded.uses)[i] : abi::access::none;
      arguments.push_back(record({word(each.closure_offset), word(each.size), word(llvm::to_underlying(each.kind)),
                                  word(llvm::to_underlying(use))}));
    }

    const auto [cuda, cuda_fast] = variants(built.cuda.kernels, index, guarded.on_gpu);
    const cuda_kernel cuda_tolerant = variants(built.cuda.kernels, index, guarded.tolerant).second;
    const auto [cpu, cpu_fast] = variants(built.cpu, index, guarded.on_cpu);
    std::vector<llvm::Constant *> fields{
        text(built.stable_names[index]),   text(kernel.name), text(cuda.symbol), text(cuda_fast.symbol),
        guards_of(guarded, cuda_tolerant), array(arguments)};
    fields.insert(fields.end(), {word(arguments.size()), word(kernel.closure_size), word(abi::max_group_size),
                                 word(std::max(cpu.scratch_per_item, cpu_fast.scratch_per_item)),
                                 word(guarded.uses.has_value()), word(cuda.prints)});
    for (const cpu_kernel *variant : {&cpu, &cpu_fast})
      for (const std::string &symbol : variant->symbols)
        fields.push_back(symbol.empty() ? null() : entry_for(symbol, guarded.header_offset));
    fields.push_back(text(built.traits[index], llvm::Align::Of<abi::trait>()));
    fields.push_back(spirv_of(built.spirv, index, guarded));
    return record(fields);
  }

  void add_spirv_modules(const spirv_image &built) {
    const auto &[bytes, relocations] = built.constants;
    llvm::Constant *constants = text(bytes);
    llvm::Constant *places = table(relocations, [&](std::uint64_t each) { return number(each, 64); });
    for (const std::string &code : built.modules)
      spirv_modules_.push_back(variable(record({text(code, llvm::Align(4)), constants, places, number(code.size(), 64),
                                                number(bytes.size(), 64), number(relocations.size(), 64), null()})));
  }

  llvm::Constant *spirv_of(const spirv_image &built, std::size_t index, const guards::kernel_guards &guarded) {
    if (built.kernels.empty())
      return null();
    const auto variant = [&](const spirv_variant &of) {
      llvm::Constant *next = null();
      for (const spirv_entry &each : llvm::reverse(of.entries))
        if (of.refusal.empty())
          next = variable(
              record({spirv_modules_[each.module], text(each.symbol), word(each.local_bytes),
                      word(each.local_bytes_per_item), word(each.max_items), word(each.has_rounds), next, null()}));
      return next;
    };
    const auto [plain, fast] = variants(built.kernels, index, guarded.on_cpu);
    return array(record({text(plain.refusal), variant(plain), variant(fast)}));
  }

  llvm::Constant *guards_of(const guards::kernel_guards &guarded, const cuda_kernel &tolerant) {
    if (guarded.header_offset == 0 && !guarded.on_cpu && !guarded.on_gpu && guarded.required.clauses.empty())
      return null();
    const auto formula = [&](const abi::formula &each) {
      return record(
          {word(llvm::to_underlying(each.op)), number(each.left, 16), number(each.right, 16), number(each.value, 64)});
    };
    const auto pointer = [&](const abi::guarded_pointer &each) {
      return record({word(each.argument), word(each.extent_before), word(each.extent_after), word(each.reach_before),
                     word(each.reach_after), word(each.is_proved), word(each.sure_before), word(each.sure_after),
                     word(each.is_aligned), word(each.is_indexed)});
    };
    const auto region = [&](const guards::region &each) {
      return record({text(each.name), number(each.element_size, 64), number(each.bytes, 64)});
    };
    const auto site = [&](const guards::site &each) {
      return record({file_name(each.file), word(each.line), word(each.bytes), word(each.writes)});
    };
    const auto clause = [&](const verify::requirements::clause &each) {
      return record({text(each.text), file_name(each.where.file), word(each.where.line), word(each.formula)});
    };
    const auto &[formulas, clauses] = guarded.required;
    llvm::Constant *required = clauses.empty() ? null()
                                               : array(record({table(formulas, formula), table(clauses, clause),
                                                               word(formulas.size()), word(clauses.size())}));
    return array(
        record({table(guarded.formulas, formula), table(guarded.pointers, pointer), table(guarded.regions, region),
                table(guarded.sites, site), text(tolerant.symbol), word(guarded.formulas.size()),
                word(guarded.pointers.size()), word(guarded.precondition), word(guarded.sure_precondition),
                word(guarded.on_gpu ? guarded.on_gpu->premises : 0), word(guarded.header_offset), required}));
  }

  /// A kernel with checks runs inside `__sheath_run_guarded`.
  llvm::Constant *entry_for(const std::string &symbol, std::uint32_t header_offset) {
    llvm::Function *entry = module_.getFunction(symbol);
    const std::string name = "guarded." + symbol;
    if (header_offset == 0 || module_.getFunction(name) != nullptr)
      return header_offset == 0 ? entry : module_.getFunction(name);
    auto *outer = llvm::Function::Create(entry->getFunctionType(), llvm::GlobalValue::InternalLinkage, name, module_);
    outer->setDoesNotThrow();
    outer->setUWTableKind(llvm::UWTableKind::Default);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context_, "", outer));
    auto arguments = llvm::to_vector_of<llvm::Value *>(llvm::make_pointer_range(outer->args()));
    arguments.append({entry, word(header_offset)});
    llvm::SmallVector<llvm::Type *> types(entry->getFunctionType()->params());
    types.append({entry->getType(), builder.getInt32Ty()});
    builder.CreateCall(
        module_.getOrInsertFunction("__sheath_run_guarded", llvm::FunctionType::get(builder.getVoidTy(), types, false)),
        arguments);
    builder.CreateRetVoid();
    return outer;
  }

  llvm::Constant *file_name(const std::string &name) {
    llvm::Constant *&known = file_names_[name];
    return known != nullptr ? known : known = text(name);
  }

  template <class Row, class Write>
  llvm::Constant *table(const std::vector<Row> &rows, Write write) {
    return array(llvm::map_to_vector(rows, write));
  }

  llvm::Constant *null() { return llvm::ConstantPointerNull::get(llvm::PointerType::get(context_, 0)); }
  llvm::Constant *number(std::uint64_t value, unsigned bits) {
    return llvm::ConstantInt::get(llvm::Type::getIntNTy(context_, bits), value);
  }
  llvm::Constant *word(std::uint64_t value) { return number(value, 32); }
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
  llvm::GlobalVariable *address_of(llvm::Constant *value, llvm::Align alignment) {
    auto *made =
        new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, "sheath");
    made->setAlignment(alignment);
    return made;
  }
  /// For a record that the runtime writes to.
  llvm::Constant *variable(llvm::Constant *value) {
    llvm::GlobalVariable *made = address_of(value, llvm::Align(8));
    made->setConstant(false);
    return made;
  }

  llvm::Module &module_;
  llvm::LLVMContext &context_;
  llvm::StringMap<llvm::Constant *> file_names_;
  std::vector<llvm::Constant *> spirv_modules_;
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
      if (!symbol.empty())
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
