// The preconditions of a kernel's contract, against the arguments of a launch.
#include "guards/formulas.hpp"
#include "guards/guards.hpp"

namespace sheath::runtime::guards {

status check_requirements(const command &launch) {
  const abi::kernel &code = *launch.code->code;
  const abi::requirements &required = *code.guarded->required;
  std::int64_t values[abi::max_formulas];
  evaluate({required.formulas, required.formula_count}, launch.payload, launch.shape, values);
  for (const abi::requirement &each : std::span(required.clauses, required.clause_count))
    if (values[each.formula] == 0)
      return fail_at({each.file, each.line}, status::kernel_argument,
                     "this launch of kernel %.100s breaks the precondition '%.200s'", code.source_name, each.text);
  return status::success;
}

} // namespace sheath::runtime::guards
