// The checks of a kernel: first as marks, which are the same for every target, and then as each target's code.
#pragma once

#include "codegen/guards/guards.hpp"
#include "ir/library.hpp"
#include "verify/guards/plan.hpp"

#include <llvm/IR/Instructions.h>

#include <map>

namespace sheath::codegen::guards {

/// Gives a kernel the further parameters that a launch appends to its closure: the two words of an
/// `abi::guard_header`, and the `abi::bounds` of each pointer. Returns the offset of the first.
std::uint32_t add_bounds_parameters(ir::kernel &kernel, std::size_t pointers);

struct bounds_parameters {
  llvm::Value *before, *size, *elements_before, *elements_after;
};

struct header_parameters {
  llvm::Value *record, *code;
};

/// `pointers` is how many the kernel has.
bounds_parameters bounds_of(llvm::Function &kernel, std::size_t pointer, std::size_t pointers);
header_parameters header_of(llvm::Function &kernel, std::size_t pointers);

/// Marks the checks of a kernel's variants, and gathers their regions and sites.
class check_marker {
public:
  check_marker(const ir::library_files &library, kernel_guards &result) : library_(library), result_(result) {}

  void mark(const ir::kernel &variant, const verify::access_survey &survey,
            const llvm::DenseSet<verify::access_key> &proved);

private:
  unsigned number_of(const site &place);

  const ir::library_files &library_;
  kernel_guards &result_;
  std::map<site, unsigned> sites_;
};

/// A call that comes directly before its access, or before the other mark of a copy.
struct check_mark {
  llvm::CallInst *call;

  llvm::Value *passes() const { return call->getArgOperand(0); }
  llvm::Value *tag() const { return call->getArgOperand(1); }
  llvm::Value *position() const { return call->getArgOperand(2); }
};

std::optional<check_mark> as_mark(llvm::Instruction &instruction);
std::vector<check_mark> marks_of(llvm::Function &function);

/// A failed check gives up the thread's groups.
void lower_checks_for_cpu(llvm::Function &kernel);

/// A failed check ends its work-item.
void lower_checks_for_gpu(const ir::kernel &variant, const kernel_guards &guarded);

} // namespace sheath::codegen::guards
