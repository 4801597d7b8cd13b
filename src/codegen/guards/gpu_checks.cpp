#include "codegen/guards/gpu_checks.hpp"

#include "ir/origins.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::guards {
namespace {

/// Its constants are attributes of the declaration, since the unroller counts each operand against a loop.
constexpr llvm::StringLiteral check_prefix = "__sheath_end_unless.";
constexpr llvm::StringLiteral key_attribute = "key", header_attribute = "header", pointers_attribute = "pointers";

llvm::FunctionCallee declare_check(llvm::Module &module, llvm::Type *type, memory_key key,
                                   const kernel_guards &guarded) {
  const std::pair<llvm::StringRef, std::uint32_t> constants[] = {{key_attribute, key.value},
                                                                 {header_attribute, guarded.header_offset},
                                                                 {pointers_attribute, guarded.pointers.size()}};
  std::string name = check_prefix.str() + std::to_string(type->getIntegerBitWidth());
  for (const auto &each : constants)
    name += "." + std::to_string(each.second);
  llvm::LLVMContext &context = module.getContext();
  llvm::FunctionCallee check =
      module.getOrInsertFunction(name, llvm::Type::getVoidTy(context), type, type, llvm::Type::getInt32Ty(context));
  auto &declared = *llvm::cast<llvm::Function>(check.getCallee());
  for (const auto &[attribute, value] : constants)
    declared.addFnAttr(attribute, std::to_string(value));
  declared.setOnlyAccessesInaccessibleMemory();
  declared.setDoesNotThrow();
  declared.setNoSync();
  declared.addFnAttr(llvm::Attribute::NoMerge);
  return check;
}

std::uint64_t constant_of(const gpu_check &check, llvm::StringRef attribute) {
  return check.call->getCalledFunction()->getFnAttributeAsParsedInteger(attribute);
}

/// The key that all of some origins have.
template <class Origins, class Key>
memory_key common_key(const Origins &origins, Key key_of_one) {
  const auto keys = llvm::map_range(origins, key_of_one);
  return {!origins.empty() && llvm::all_equal(keys) ? *keys.begin() : memory_key::any};
}

/// Before the kernel has become an entry.
memory_key key_of(const check_mark &mark, const ir::kernel &kernel, ir::origin_finder &finder) {
  const llvm::SmallVector<ir::access, 2> made = ir::accesses_of(*mark.call->getNextNode());
  if (made.size() != 1)
    return {};
  return common_key(finder.origins_of(made.front().address->get()), [&](const llvm::Value *origin) {
    const auto *formal = llvm::dyn_cast<llvm::Argument>(origin);
    if (formal == nullptr)
      return llvm::isa<llvm::ConstantData>(origin) ? memory_key::any : memory_key::no_buffer;
    const ir::parameter &source = kernel.parameters[formal->getArgNo()];
    return source.kind == abi::argument_kind::pointer ? static_cast<std::int32_t>(source.closure_offset)
                                                      : memory_key::no_buffer;
  });
}

comparison compare_position(const check_mark &mark) {
  const auto *test = llvm::dyn_cast<llvm::ICmpInst>(mark.passes());
  if (test != nullptr && test->getPredicate() == llvm::CmpInst::ICMP_ULT && test->getOperand(0) == mark.position())
    return {mark.position(), test->getOperand(1)};
  llvm::IRBuilder<> builder(mark.call);
  return {builder.CreateSelect(mark.passes(), builder.getInt64(0), mark.position()),
          builder.CreateZExt(mark.passes(), builder.getInt64Ty())};
}

} // namespace

memory_key key_of(const llvm::Value &address) {
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(&address, objects, nullptr, 0);
  return common_key(objects, [](const llvm::Value *object) {
    const auto *pointer = llvm::dyn_cast<llvm::LoadInst>(object);
    if (pointer == nullptr)
      return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::Argument>(object) ? memory_key::no_buffer
                                                                                       : memory_key::any;
    std::int64_t offset = 0;
    const llvm::Value *from =
        llvm::GetPointerBaseWithConstantOffset(pointer->getPointerOperand(), offset, pointer->getDataLayout());
    return from == pointer->getFunction()->getArg(0) ? static_cast<std::int32_t>(offset) : memory_key::any;
  });
}

bool is_in_buffer(const llvm::Value &address) { return key_of(address).value >= 0; }

memory_key gpu_check::key() const { return {static_cast<std::int32_t>(constant_of(*this, key_attribute))}; }
std::uint64_t gpu_check::header_offset() const { return constant_of(*this, header_attribute); }
std::uint64_t gpu_check::pointer_count() const { return constant_of(*this, pointers_attribute); }

std::optional<gpu_check> as_gpu_check(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || !call->getCalledOperand()->getName().starts_with(check_prefix))
    return std::nullopt;
  return gpu_check{const_cast<llvm::CallInst *>(call)};
}

bool is_gpu_check(const llvm::Instruction &instruction) { return as_gpu_check(instruction).has_value(); }

std::vector<gpu_check> gpu_checks_of(llvm::Function &entry) {
  std::vector<gpu_check> checks;
  for (const llvm::Instruction &instruction : llvm::instructions(entry))
    if (const std::optional<gpu_check> check = as_gpu_check(instruction))
      checks.push_back(*check);
  return checks;
}

void lower_checks_for_gpu(const ir::kernel &variant, const kernel_guards &guarded) {
  const std::vector<check_mark> marks = marks_of(*variant.function);
  ir::origin_finder origins;
  for (const check_mark &mark : marks) {
    const std::optional<comparison> by_index = compare_index(mark, variant, guarded);
    const comparison wanted = by_index ? *by_index : compare_position(mark);
    llvm::IRBuilder<> builder(mark.call);
    builder.CreateCall(
        declare_check(*mark.call->getModule(), wanted.value->getType(), key_of(mark, variant, origins), guarded),
        {wanted.value, wanted.limit, builder.CreateOr(mark.tag(), wanted.tag_bits)});
    mark.call->eraseFromParent();
  }
  if (!marks.empty())
    add_polls(*variant.function, guarded);
}

} // namespace sheath::codegen::guards
