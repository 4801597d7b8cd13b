#include "codegen/spirv/words.hpp"

#include "codegen/spirv/passes.hpp"

namespace sheath::codegen::spirv {
namespace {

llvm::SmallVector<word> with_text(llvm::ArrayRef<word> before, llvm::StringRef text) {
  llvm::SmallVector<word> all(before);
  all.resize(before.size() + text.size() / sizeof(word) + 1);
  llvm::copy(text, reinterpret_cast<char *>(&all[before.size()]));
  return all;
}

} // namespace

word module_writer::declare(op what, llvm::ArrayRef<word> operands, unsigned result) {
  llvm::SmallVector<word, 4> key(operands);
  key.push_back(llvm::to_underlying(what));
  const auto [known, is_new] = declared_.try_emplace(std::move(key), next_id_);
  if (is_new) {
    llvm::SmallVector<word> all(operands);
    all.insert(all.begin() + result, new_id());
    declarations_.add(what, all);
  }
  return known->second;
}

word module_writer::declare_type(llvm::Type &written) {
  llvm::LLVMContext &context = written.getContext();
  if (written.isVoidTy() || written.isIntegerTy(1))
    return declare(written.isVoidTy() ? op::type_void : op::type_bool, {});
  if (written.isPointerTy())
    return pointer_to(llvm::Type::getInt8Ty(context), written);
  if (written.isStructTy())
    return declare(op::type_struct, type(written.getStructElementType(0))); // the closure is the only one
  if (written.isArrayTy()) {
    const word element = type(written.getArrayElementType());
    const llvm::Constant *length = llvm::ConstantInt::get(context, llvm::APInt(64, written.getArrayNumElements()));
    return declare(op::type_array, {element, constant(*length)});
  }
  if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(&written))
    return declare(op::type_vector, {type(vector->getElementType()), vector->getNumElements()});
  const word bits = written.getScalarSizeInBits();
  if (written.isDoubleTy() || bits < 32)
    need(bits == 8 ? capability::int8 : bits == 16 ? capability::int16 : capability::float64);
  return written.isIntegerTy() ? declare(op::type_int, {bits, 0}) : declare(op::type_float, bits);
}

word module_writer::type(llvm::Type *written) {
  if (const word known = types_.lookup(written))
    return known;
  const word made = declare_type(*written);
  return types_[written] = made;
}

word module_writer::pointer_to(llvm::Type *pointee, const llvm::Type &pointer) {
  const unsigned space = pointer.getPointerAddressSpace();
  const storage where = space == numbers.own     ? storage::function
                        : space == numbers.local ? storage::workgroup
                                                 : storage::cross_workgroup;
  return declare(op::type_pointer, {llvm::to_underlying(where), type(pointee)});
}

word module_writer::function_type(llvm::ArrayRef<word> result_and_parameters) {
  return declare(op::type_function, result_and_parameters);
}

word module_writer::constant(const llvm::Constant &value) {
  const word own_type = type(value.getType());
  if (value.isNullValue() && value.getType()->isIntegerTy(1))
    return declare(op::constant_false, own_type, 1);
  if (llvm::isa<llvm::UndefValue>(value))
    return constant(*llvm::Constant::getNullValue(value.getType()));
  if (value.getType()->isIntegerTy(1))
    return declare(op::constant_true, own_type, 1);
  const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&value);
  const llvm::APInt bits = real != nullptr ? real->getValue().bitcastToAPInt() : value.getUniqueInteger();
  const word all[] = {own_type, llvm::Lo_32(bits.getZExtValue()), llvm::Hi_32(bits.getZExtValue())};
  return declare(op::constant, llvm::ArrayRef(all).drop_back(bits.getBitWidth() == 64 ? 0 : 1), 1);
}

word module_writer::built_in(word number, llvm::Type *held) {
  word &variable = built_ins_[number];
  if (variable != 0)
    return variable;
  constexpr word input = llvm::to_underlying(storage::input);
  const word pointer = declare(op::type_pointer, {input, type(held)});
  declarations_.add(op::variable, {pointer, variable = new_id(), input});
  decorate(variable, decoration::built_in, number);
  decorate(variable, decoration::constant);
  return variable;
}

void module_writer::decorate(word target, decoration how, llvm::ArrayRef<word> operands) {
  llvm::SmallVector<word> all{target, llvm::to_underlying(how)};
  llvm::append_range(all, operands);
  decorations_.add(op::decorate, all);
}

void module_writer::add_kernel(word function, llvm::StringRef name, llvm::ArrayRef<word> built_ins) {
  constexpr word kernel = 6, contraction_off = 31;
  llvm::SmallVector<word> all = with_text({kernel, function}, name);
  llvm::append_range(all, built_ins);
  entries_.add(op::entry_point, all);
  modes_.add(op::execution_mode, {function, contraction_off});
}

std::string module_writer::bytes() const {
  constexpr word magic = 0x0723'0203, version = 0x1'0400, physical64 = 2, opencl = 2, opencl_cpp = 4;
  section head{{magic, version, 0, next_id_, 0}}, origin;
  for (const capability each : capabilities_)
    head.add(op::capability, llvm::to_underlying(each));
  head.add(op::import_set, with_text(opencl_set, "OpenCL.std"));
  head.add(op::memory_model, {physical64, opencl});
  origin.add(op::source, {opencl_cpp, 100'000});
  std::string all;
  for (const section *each :
       {&std::as_const(head), &entries_, &modes_, &std::as_const(origin), &decorations_, &declarations_, &code})
    all += each->bytes();
  return all;
}

} // namespace sheath::codegen::spirv
