// Some of CUDA's names cannot be replaced where they are used: a macro pastes them together, or one text means both
// CUDA's function and an overload of the program's own. They stay, and each source declares them in terms of SYCL.
#pragma once

#include "rewrite/migrate/plan.hpp"

namespace sheath::rewrite::migrate {

/// Asks for a declaration of the name. False if there can be none.
bool keep_name(llvm::StringRef name, facts &known);

/// The declarations of kept names, and of the work-item for code that has no parameter for it.
std::vector<edit> stand_ins(const tree &program, const plan &whole);

} // namespace sheath::rewrite::migrate
