// Contracts as tokens. Each token keeps its place, through the translation and into Clang's errors.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>

#include <optional>
#include <string>
#include <vector>

namespace sheath::frontend::contract {

struct word {
  std::string text{};
  unsigned offset = 0; ///< in all the files of an `outline`, laid end to end

  bool operator==(llvm::StringRef other) const { return text == other; }
  bool is_any(llvm::ArrayRef<llvm::StringRef> texts) const { return llvm::is_contained(texts, text); }
  bool is_name() const;
  bool opens() const { return is_any({"(", "[", "{"}); }
  bool closes() const { return is_any({")", "]", "}"}); }
  bool assigns() const;
};

using words = llvm::ArrayRef<word>;
using code = std::vector<word>;

/// The first thing that is wrong with a file's contracts. After it, readers may return anything.
struct complaint {
  std::optional<word> first{}; ///< its text is the message

  void at(unsigned offset, const llvm::Twine &message);
};

/// Whether a comment is meant as a contract, even a misspelt one. Doxygen's and Splint's also start with `@`.
bool is_contract(llvm::StringRef comment);

/// Appends the tokens of a comment that starts at `offset`. A trigger's braces become parentheses.
void read_comment(llvm::StringRef comment, unsigned offset, code &read);

/// The index of the bracket that matches the one at `open`, or the size of `all`.
std::size_t closing(words all, std::size_t open);

/// The indices, outside all brackets, of the words that are one of `texts`.
llvm::SmallVector<std::size_t> find_outside(words all, llvm::ArrayRef<llvm::StringRef> texts);

/// The parts between those of `separator` that are outside all brackets.
llvm::SmallVector<words> split(words all, llvm::StringRef separator);

/// `pattern`, with `$0`, `$1`... replaced by the parts. Its own text gets the place `offset`.
code filled(llvm::StringRef pattern, unsigned offset, llvm::ArrayRef<words> parts = {});

inline code number(std::size_t value, unsigned offset) { return {{std::to_string(value), offset}}; }

} // namespace sheath::frontend::contract
