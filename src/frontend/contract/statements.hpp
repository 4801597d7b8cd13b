// An annotation as a list of statements, each a keyword and what follows it.
#pragma once

#include "frontend/contract/words.hpp"

namespace sheath::frontend::contract {

struct statement {
  word keyword{};   ///< a predicate counts as `pure`
  code body{};      ///< without the semicolon, except in ghost code
  unsigned end = 0; ///< the offset of its last word
};

/// Brackets match in each, and are not nested too deeply.
std::vector<statement> read_statements(words annotation, complaint &wrong);

/// Whether the words could end an annotation, so that a comment which follows need not continue them.
bool is_complete(words annotation);

} // namespace sheath::frontend::contract
