#include "verify/host_permissions.hpp"

#include "host/claims.hpp"
#include "host/kernels.hpp"
#include "ir/accesses.hpp"
#include "ir/pipes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

const buffer_use anything{.may = {}, .is_atomic = true, .alignment = 256};

struct access {
  const llvm::Value *address = nullptr; ///< null: any memory
  buffer_use use{};
};

llvm::SmallVector<access, 2> accesses_of(const llvm::Instruction &instruction) {
  if (!ir::pipe_operation(instruction).empty()) // the kernel at the other end may do anything in between
    return {{}};
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || llvm::isa<llvm::MemIntrinsic>(call))
    return llvm::map_to_vector<2>(ir::accesses_of(instruction), [&](const ir::access &each) {
      return access{each.address->get(), {{each.reads, each.writes}, instruction.isAtomic(), each.alignment.value()}};
    });
  const llvm::Function *callee = call->getCalledFunction();
  if (call->onlyAccessesInaccessibleMemory() || call->isLifetimeStartOrEnd() ||
      (callee != nullptr && callee->getName().starts_with("__sheath_") &&
       llvm::none_of(call->args(), [](const llvm::Use &each) { return each->getType()->isPointerTy(); })))
    return {};
  return {{}};
}

} // namespace

host_permissions::summary host_permissions::summarise(const ir::kernel &kernel) {
  summary found{&kernel};
  for (const llvm::Instruction &instruction : llvm::instructions(*kernel.function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    found.has_output |= call != nullptr && (call->getCalledFunction() == nullptr ||
                                            call->getCalledFunction()->getName().contains("printf"));
    for (const access &each : accesses_of(instruction)) {
      llvm::SmallVector<const llvm::Value *> bases;
      if (each.address != nullptr)
        llvm::getUnderlyingObjects(each.address, bases, nullptr, 0);
      found.has_output |= each.address == nullptr;
      found.follows_pointers |= each.address == nullptr;
      for (const llvm::Value *base : bases) {
        found.follows_pointers |=
            !llvm::isa<llvm::Argument, llvm::Constant, llvm::AllocaInst>(base) || llvm::isa<llvm::ConstantExpr>(base);
        buffer_use &all = found.uses[base];
        all = {{all.may.reads || each.use.may.reads, all.may.writes || each.use.may.writes},
               all.is_atomic || each.use.is_atomic,
               std::max(all.alignment, each.use.alignment)};
      }
    }
  }
  return found;
}

host_permissions::host_permissions(host::program &model, llvm::ArrayRef<ir::program> programs) {
  for (const ir::program &program : programs) {
    for (const ir::kernel &kernel : program.kernels) {
      const summary &made = summaries_.emplace_back(summarise(kernel));
      for (const host::step *each : host::launches_of(model, kernel).steps)
        launches_[each] = &made;
    }
  }
  host::for_each_step(model.steps, [&](const host::step &each) {
    if (each.launch == nullptr || host::is_of_claim(each))
      return;
    const ir::kernel *kernel = kernel_of(each);
    for (const host::argument &passed : each.launch->arguments) {
      const auto index = kernel == nullptr ? std::nullopt : host::parameter_for(*kernel, *each.launch, passed);
      const llvm::Argument *formal = index ? kernel->function->getArg(*index) : nullptr;
      bool may_be_stored = formal == nullptr;
      if (formal != nullptr && formal->getType()->isPointerTy() && !formal->hasByValAttr())
        may_be_stored = llvm::capturesAnyProvenance(llvm::PointerMayBeCaptured(
            formal, false, llvm::CaptureComponents::Provenance, llvm::capturesAnyProvenance, 10'000));
      else if (formal != nullptr)
        may_be_stored = llvm::any_of(llvm::instructions(*kernel->function), [](const llvm::Instruction &instruction) {
          const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
          return store != nullptr && store->getValueOperand()->getType()->isPointerTy();
        });
      for (const host::target &place : passed.address.targets)
        model.objects[place.base->id].exposed |= may_be_stored;
    }
  });
}

const ir::kernel *host_permissions::kernel_of(const host::step &launch) const {
  const summary *known = launches_.lookup(&launch);
  return known == nullptr ? nullptr : known->kernel;
}

buffer_use host_permissions::through(const host::step &launch, const host::argument &passed) const {
  const summary *known = launches_.lookup(&launch);
  const auto index = known == nullptr ? std::nullopt : host::parameter_for(*known->kernel, *launch.launch, passed);
  if (!index || known->follows_pointers)
    return anything;
  return known->uses.lookup(known->kernel->function->getArg(*index));
}

bool host_permissions::has_output(const host::step &launch) const {
  const summary *known = launches_.lookup(&launch);
  return known == nullptr || known->has_output;
}

host::kernel_permissions host_permissions::for_effects() const {
  const auto follows_pointers = [this](const host::step &launch) {
    const summary *known = launches_.lookup(&launch);
    return known == nullptr || known->follows_pointers;
  };
  const auto on_variable = [=, this](const host::step &launch, const host::object &variable) {
    host::permission may{follows_pointers(launch), follows_pointers(launch)};
    if (!may.reads) // a symbol holds its variable's name, whatever else it has
      for (const auto &[base, use] : launches_.lookup(&launch)->uses)
        if (llvm::isa<llvm::GlobalVariable>(base) && base->getName().contains(variable.name))
          may = {may.reads || use.may.reads, may.writes || use.may.writes};
    return may;
  };
  return {[this](const host::step &launch, const host::argument &passed) { return through(launch, passed).may; },
          on_variable, follows_pointers};
}

} // namespace sheath::verify
