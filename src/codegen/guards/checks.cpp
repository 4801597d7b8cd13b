#include "codegen/guards/checks.hpp"

#include "codegen/guards/positions.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::guards {
namespace {

constexpr llvm::StringLiteral mark_name = "__sheath_check";

// The sizes of the fields of these structs.
constexpr std::uint32_t header_fields[] = {8, 8}, bounds_fields[] = {8, 8, 4, 4};
static_assert(sizeof(abi::guard_header) == 16 && sizeof(abi::bounds) == 24);

llvm::Value *is_inside(llvm::IRBuilder<> &builder, const located &at, llvm::Value *bytes) {
  const auto *fixed = llvm::dyn_cast<llvm::ConstantInt>(bytes);
  if (fixed == nullptr || fixed->isZero()) {
    bytes = builder.CreateZExt(bytes, builder.getInt64Ty());
    return builder.CreateICmpULE(bytes, builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, at.size, at.position));
  }
  const std::uint64_t overhang = fixed->getZExtValue() - 1;
  llvm::Value *limit = at.size;
  if (const auto *size = llvm::dyn_cast<llvm::ConstantInt>(at.size))
    limit = builder.getInt64(size->getZExtValue() - std::min(size->getZExtValue(), overhang));
  else if (overhang != 0)
    limit = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, at.size, builder.getInt64(overhang));
  return builder.CreateICmpULT(at.position, limit);
}

} // namespace

std::uint32_t add_bounds_parameters(ir::kernel &kernel, std::size_t pointers) {
  const std::uint32_t offset = llvm::alignTo(std::max(kernel.closure_size, 1U), alignof(abi::guard_header));
  llvm::Function &old = *kernel.function;
  llvm::SmallVector<llvm::Type *> types(old.getFunctionType()->params());
  kernel.closure_size = offset;
  const auto append = [&](llvm::ArrayRef<std::uint32_t> sizes) {
    for (const std::uint32_t size : sizes) {
      kernel.parameters.push_back({.closure_offset = kernel.closure_size, .size = size});
      kernel.closure_size += size;
      types.push_back(llvm::Type::getIntNTy(old.getContext(), 8 * size));
    }
  };
  append(header_fields);
  for (std::size_t each = 0; each < pointers; ++each)
    append(bounds_fields);
  auto *longer = llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false), old.getLinkage(),
                                        "", old.getParent());
  longer->takeName(&old);
  longer->copyAttributesFrom(&old);
  longer->copyMetadata(&old, 0);
  longer->splice(longer->end(), &old);
  for (auto [before, after] : llvm::zip_first(old.args(), longer->args())) {
    after.takeName(&before);
    before.replaceAllUsesWith(&after);
  }
  old.eraseFromParent();
  kernel.function = longer;
  return offset;
}

bounds_parameters bounds_of(llvm::Function &kernel, std::size_t pointer, std::size_t pointers) {
  llvm::Argument *first = kernel.arg_end() - std::size(bounds_fields) * (pointers - pointer);
  return {first, first + 1, first + 2, first + 3};
}

header_parameters header_of(llvm::Function &kernel, std::size_t pointers) {
  llvm::Argument *first = kernel.arg_end() - std::size(bounds_fields) * pointers - std::size(header_fields);
  return {first, first + 1};
}

unsigned check_marker::number_of(const site &place) {
  const auto [entry, is_new] = sites_.try_emplace(place, sites_.size());
  if (is_new)
    result_.sites.push_back(place);
  return entry->second;
}

void check_marker::mark(const ir::kernel &variant, const verify::access_survey &survey,
                        const llvm::DenseSet<verify::access_key> &proved) {
  locator positions(variant, survey.pointers, result_.regions);
  std::vector<std::pair<llvm::Instruction *, std::array<llvm::Value *, 3>>> marks;
  for (const verify::guardable &each : survey.guardables) {
    if (proved.contains({each.at, each.made.writes}))
      continue;
    const located at = positions.locate(each.made.address->get());
    llvm::IRBuilder<> builder(each.at);
    llvm::Value *passes = is_inside(builder, at, each.made.bytes);
    if (passes == builder.getTrue())
      continue;
    const report::location place = library_.users_place(*each.at, variant);
    const auto *bytes = llvm::dyn_cast<llvm::ConstantInt>(each.made.bytes);
    const unsigned number =
        number_of({place.file, place.line, bytes != nullptr ? static_cast<unsigned>(bytes->getLimitedValue(~0U)) : 0,
                   each.made.writes});
    marks.push_back(
        {each.at, {passes, builder.CreateOr(at.region, builder.getInt32(number << abi::region_bits)), at.position}});
  }
  for (const auto &[access, operands] : marks) {
    llvm::IRBuilder<> builder(access);
    builder.CreateCall(access->getModule()->getOrInsertFunction(mark_name, builder.getVoidTy(), builder.getInt1Ty(),
                                                                builder.getInt32Ty(), builder.getInt64Ty()),
                       operands);
  }
}

std::optional<check_mark> as_mark(llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || call->getCalledOperand()->getName() != mark_name)
    return std::nullopt;
  return check_mark{call};
}

std::vector<check_mark> marks_of(llvm::Function &function) {
  std::vector<check_mark> marks;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (const std::optional<check_mark> mark = as_mark(instruction))
      marks.push_back(*mark);
  return marks;
}

} // namespace sheath::codegen::guards
