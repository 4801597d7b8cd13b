#include "ir/builtins.hpp"
#include "verify/check/checks.hpp"
#include "verify/check/evidence.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

std::string values_text(const subject &on, const valuation &values) {
  std::vector<std::string> parts;
  for (const auto [formal, source, value] : llvm::zip(on.kernel.function->args(), on.kernel.parameters, on.arguments))
    if (formal.getType()->isIntegerTy())
      parts.push_back(source.name + " = " + to_string(evaluate(value, values)));
  for (const auto &[name, extents] : {std::pair("gridDim", on.launch.groups), std::pair("blockDim", on.launch.items)})
    for (unsigned axis = 0; axis < 3; ++axis)
      if (const wide extent = evaluate(extents[axis], values); axis == 0 || extent != 1)
        parts.push_back(name + axis_suffix(axis) + " = " + to_string(extent));
  return llvm::join(parts, ", ");
}

} // namespace

conclusion check_preconditions(const subject &on, const trace &run, const report::location &launch_place) {
  conclusion result;
  for (const annotation &each : run.annotations) {
    if (!each.is_precondition)
      continue;
    const term core = each.guard && !each.condition;
    const solution found = on.launch.oracle.solve(core && premise_of(on.launch, run, each, {core}));
    if (found.is == answer::impossible)
      continue;
    const bool is_sure = found.is == answer::possible && !core->is_opaque && !is_approximate(on.launch, core);
    const std::string text = ir::text_of(llvm::cast<llvm::CallBase>(*each.at)).str();
    result.add({.rule = "verify.precondition",
                .level = is_sure ? report::severity::violated : report::severity::undecided,
                .message = is_sure ? "this launch breaks the precondition '" + text + "', with " +
                                         values_text(on, found.values)
                                   : "cannot tell whether this launch meets the precondition '" + text + "'",
                .where = launch_place,
                .related = {{place_of(each.at, on.kernel), "the precondition is here"}}});
  }
  return result;
}

} // namespace sheath::verify
