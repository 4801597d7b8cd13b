// Fills in the text of a mapping.
#pragma once

#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {

/// The text with each `$` form of mappings.hpp replaced. Refuses, and gives nothing, if a symbol is not a plain name.
std::optional<pieces> fill_in(file_editor &file, llvm::StringRef pattern, llvm::ArrayRef<token_range> arguments);

/// Whether an argument is a literal zero or null.
bool is_zero(const file_editor &file, token_range argument);

} // namespace sheath::rewrite::migrate
