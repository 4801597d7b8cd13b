// What a work-item on a GPU does when it has failed a check. It is a function, and each block that fails calls it for
// itself: on the way to a shared block, ptxas would have to leave every branch and loop, at a cost to those who pass.
#include "codegen/guards/gpu_checks.hpp"
#include "codegen/ptx/passes.hpp"
#include "ir/builtins.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace sheath::codegen::guards {
namespace {

constexpr llvm::StringLiteral report_name = "sheath_report";
constexpr std::size_t word_size = sizeof(std::uint64_t);

enum parameter : unsigned { tag, position, header, slice, pointer_count };

/// Builds the function that fills in the device's `abi::failed_check`, unless another work-item has.
class reporter : llvm::IRBuilder<> {
public:
  explicit reporter(llvm::Function &report)
      : IRBuilder(llvm::BasicBlock::Create(report.getContext(), "", &report)), report_(report),
        record_(
            CreateIntToPtr(read(header, getInt64(offsetof(abi::guard_header, record))), getPtrTy(ir::space::global))),
        code_(read(header, getInt64(offsetof(abi::guard_header, code)))) {}

  void build() {
    auto *done = llvm::BasicBlock::Create(getContext(), "reported", &report_);
    claim(done);
    describe();
    // With a fence anywhere in the kernel, ptxas would make every atomic wait for a result.
    CreateStore(getInt32(abi::failed_check::written), record_)->setAtomic(llvm::AtomicOrdering::Release);
    CreateBr(done);
    SetInsertPoint(done);
    CreateIntrinsic(llvm::Intrinsic::nvvm_exit, {});
    CreateUnreachable();
    ptx::lower_builtins(report_);
  }

private:
  llvm::Value *read(parameter from, llvm::Value *offset, unsigned bits = 64) {
    return CreateZExt(CreateLoad(getIntNTy(bits), CreatePtrAdd(report_.getArg(from), offset)), getInt64Ty());
  }

  void write(std::size_t offset, llvm::Value *value) {
    CreateStore(value, CreatePtrAdd(record_, getInt64(offset)), true);
  }

  void go_on_if(llvm::Value *condition, llvm::BasicBlock *otherwise) {
    auto *next = llvm::BasicBlock::Create(getContext(), "claiming", &report_);
    CreateCondBr(condition, next, otherwise);
    SetInsertPoint(next);
  }

  /// The record is across the bus, where a million atomics would take seconds. So each work-item looks first.
  void claim(llvm::BasicBlock *otherwise) {
    static_assert(offsetof(abi::failed_check, state) == 0);
    constexpr llvm::AtomicOrdering relaxed = llvm::AtomicOrdering::Monotonic;
    llvm::Value *vacant = getInt32(abi::failed_check::vacant);
    write(offsetof(abi::failed_check, abandoned), code_);
    wake_polls(*this);
    go_on_if(CreateICmpEQ(CreateLoad(getInt32Ty(), record_, true), vacant), otherwise);
    go_on_if(CreateExtractValue(CreateAtomicCmpXchg(record_, vacant, getInt32(abi::failed_check::claimed), {}, relaxed,
                                                    relaxed, ir::sync_scope(getContext(), abi::scope::device)),
                                1),
             otherwise);
  }

  void describe() {
    write(offsetof(abi::failed_check, tag), report_.getArg(tag));
    write(offsetof(abi::failed_check, code), code_);
    write(offsetof(abi::failed_check, position), report_.getArg(position));
    describe_work_item();
    auto *described = llvm::BasicBlock::Create(getContext(), "described", &report_);
    llvm::Value *region = CreateAnd(report_.getArg(tag), (1U << abi::region_bits) - 1);
    go_on_if(CreateICmpULT(region, report_.getArg(pointer_count)), described);
    llvm::Value *start = CreateMul(CreateZExt(region, getInt64Ty()), getInt64(sizeof(abi::bounds)));
    for (std::size_t field = 0; field < sizeof(abi::bounds); field += word_size)
      write(offsetof(abi::failed_check, limits) + field,
            read(header, CreateAdd(start, getInt64(sizeof(abi::guard_header) + field))));
    CreateBr(described);
    SetInsertPoint(described);
  }

  void describe_work_item() {
    namespace id = llvm::Intrinsic;
    constexpr id::ID groups[] = {id::nvvm_read_ptx_sreg_ctaid_x, id::nvvm_read_ptx_sreg_ctaid_y,
                                 id::nvvm_read_ptx_sreg_ctaid_z};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto ask = [&](ir::builtin which) {
        return CreateZExt(ir::call(*this, which, getInt32(axis)), getInt64Ty());
      };
      llvm::Value *group = CreateZExt(CreateIntrinsic(groups[axis], {}), getInt64Ty());
      if (axis != 0)
        group = CreateAdd(
            group,
            read(slice, getInt64(offsetof(abi::cuda_slice, first_group) + sizeof(std::uint32_t) * (axis - 1)), 32));
      llvm::Value *first = CreateMul(group, ask(ir::builtin::local_size));
      write(offsetof(abi::failed_check, work_item) + axis * word_size, CreateAdd(first, ask(ir::builtin::local_id)));
    }
  }

  llvm::Function &report_;
  llvm::Value *record_, *code_;
};

llvm::Function &report_function(llvm::Module &module, llvm::ArrayRef<llvm::Value *> arguments) {
  if (llvm::Function *known = module.getFunction(report_name))
    return *known;
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *each : arguments)
    types.push_back(each->getType());
  auto *made = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), types, false),
                                      llvm::GlobalValue::InternalLinkage, report_name, module);
  made->setDoesNotReturn();
  made->setDoesNotThrow();
  reporter(*made).build();
  return *made;
}

/// LLVM would copy a parameter whose address is passed on, and ptxas would hold its values ready in registers.
llvm::Value *address_of_parameter(llvm::IRBuilder<> &builder, unsigned number) {
  const llvm::StringRef entry = builder.GetInsertBlock()->getParent()->getName();
  const std::string text = ("cvta.param.u64 $0, " + entry + "_param_" + llvm::Twine(number) + ";").str();
  return builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getPtrTy(), false), text, "=l", true));
}

} // namespace

void report_and_end(llvm::IRBuilder<> &builder, const gpu_check &any, llvm::Value *failed_tag, llvm::Value *failed_at) {
  llvm::Function &entry = *builder.GetInsertBlock()->getParent();
  llvm::Value *const arguments[] = {
      failed_tag, failed_at,
      builder.CreatePtrAdd(address_of_parameter(builder, 0), builder.getInt64(any.header_offset())),
      address_of_parameter(builder, 1), builder.getInt32(any.pointer_count())};
  builder.CreateCall(&report_function(*entry.getParent(), arguments), arguments);
  builder.CreateUnreachable();
}

} // namespace sheath::codegen::guards
