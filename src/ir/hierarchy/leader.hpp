#pragma once

#include <llvm/IR/Function.h>

namespace sheath::ir {

/// Makes the code of a group's scope act as if it ran once, although all work-items pass through it. They all compute
/// what steers them or goes into a `parallel_for_work_item`; only the first has effects. Barriers keep the two apart.
void run_group_scope_once(llvm::Function &kernel);

} // namespace sheath::ir
