// The user's words for spaces, for the parts of variables, and for places. They come from debug information.
#pragma once

#include "ir/kernel.hpp"
#include "spaces/infer/offsets.hpp"
#include "spaces/row.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

namespace sheath::spaces {

/// CUDA says `shared` for local memory, and `local` for private memory.
std::vector<std::string> names_of(unsigned spaces, ir::language language);

/// An expression of the source, such as `view->rows[]`, with its type if that is known.
struct path {
  std::string text{};
  const llvm::DIType *written = nullptr;

  bool is_pointer() const;
  /// Its text, with an `&` if it is a reference.
  std::string as_address() const;
  /// The scalar at an offset within it.
  path member(std::int64_t offset) const;
  /// The scalar at some offsets from where it points.
  path pointee(const offsets &at) const;
};

path path_of(const llvm::Argument &formal);
path path_of(const llvm::DILocalVariable &variable);
path path_of(const llvm::GlobalVariable &variable);
path result_of(const llvm::Function &function);

/// The name of a variable or a parameter, or nothing.
std::string name_of(const llvm::Value &origin);

report::location place_of(const llvm::Function &function);
report::location place_of(const llvm::Instruction &instruction);
report::location place_of(const llvm::Use &site);
/// Where a variable of the module is declared, if that is known.
report::location declaration_of(const llvm::Value &origin);

} // namespace sheath::spaces
