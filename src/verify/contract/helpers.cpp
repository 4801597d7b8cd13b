#include "verify/contract/helpers.hpp"

#include "ir/builtins.hpp"
#include "verify/contract/definitions.hpp"
#include "verify/contract/judge.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::verify::contract {
namespace {

/// What such a helper does depends on the rest of its group, so it is proved only where it is called.
bool is_collective(const ir::kernel &helper) {
  using enum ir::builtin;
  return llvm::any_of(llvm::instructions(*helper.function), [](const llvm::Instruction &each) {
    const std::optional<ir::builtin> called = ir::builtin_of(each);
    return called == barrier || called == sub_group_barrier || called == grid_barrier || called == shuffle ||
           each.isAtomic();
  });
}

} // namespace

std::vector<report::finding> check_other_contracts(const llvm::Module &module) {
  const std::optional<written::specification> contracts = written::specification_of(module);
  if (!contracts)
    return {};
  std::vector<report::finding> findings = contracts->unchecked;
  for (const ir::kernel &helper : contracts->helpers) {
    const auto is_kernels = [&](const written::function &each) {
      return each.where == helper.where && each.takes_item;
    };
    if (is_collective(helper) || llvm::any_of(contracts->functions, is_kernels))
      continue;
    world any(helper, {}, assuming::defaults);
    any.may_limit_sizes = false; // no verdict would list them
    const subject on{helper, any, any.bind(helper, {})};
    logic with(any, *contracts);
    llvm::append_range(findings, define_functions(with, helper));
    llvm::append_range(findings, judge(with, on, helper, {.of = recording::subject::helper}, true).findings);
  }
  return findings;
}

} // namespace sheath::verify::contract
