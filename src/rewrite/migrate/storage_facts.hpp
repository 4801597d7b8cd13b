// `__shared__`, `__constant__`, `__device__` and `__managed__` variables.
#pragma once

#include "rewrite/migrate/clang_queries.hpp"

namespace sheath::rewrite::migrate {

/// Whether the user marked it `__device__` or `__constant__`.
bool is_on_device(const clang::VarDecl &variable);

/// The key of a variable in `facts::storages`, or nothing if it is ordinary C++ once its qualifier has gone.
std::string storage_key(const clang::VarDecl &variable);

/// Adds a declaration of such a variable, or the reason why it cannot be translated.
void note_storage(const clang::VarDecl &variable, facts &known);

/// Adds that one kernel holds these instances of one `__shared__` variable.
void note_held_together(const std::set<const clang::VarDecl *> &variables, facts &known);

} // namespace sheath::rewrite::migrate
