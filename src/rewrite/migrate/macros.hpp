// Macros that hold part of a construct are written out where they are used, so that the construct can be translated.
#pragma once

#include "rewrite/migrate/facts.hpp"

namespace sheath::rewrite::migrate {

/// Edits that write out the uses of these macros in compiled code, and of the macros that lead to them. Other macros stay.
/// So does a macro with several definitions, and any use whose meaning could change.
std::vector<edit> write_out_macros(const tree &program, const facts &known, std::set<std::string> names);

} // namespace sheath::rewrite::migrate
