// Blocks from `malloc`, `calloc` and `new`, as they are written.
#pragma once

#include "rewrite/memory/statements.hpp"

namespace sheath::rewrite::memory {

struct heap_block {
  const site *made = nullptr;
  std::vector<const site *> frees{}; ///< of any block that `made` gives
  pieces size{};                     ///< in bytes
  bool size_is_pure = false;
  std::string element_type{}; ///< for `new`
  bool needs_constructor = false;
};

/// None if the allocation or a free cannot be edited, or if a block from the same text is exposed.
std::optional<heap_block> heap_block_at(const survey &program, const step &allocation);

/// The pointer that `free` or `delete` is given.
const clang::Expr &freed_by(const site &end);

/// The variable or member in which a statement keeps the result of `made`.
std::optional<std::string> holder_of(const statement &whole, const site &made, const tree &files);

} // namespace sheath::rewrite::memory
