// Keeping the contracts in a program's comments true to what they said, while the code around them changes.
#pragma once

#include "frontend/contract/words.hpp"
#include "rewrite/pass.hpp"
#include "rewrite/tokens.hpp"

namespace sheath::rewrite {

/// The contract comments between two tokens.
struct annotation {
  unsigned begin = 0;
  std::size_t next_token = 0;
  frontend::contract::code words{}; ///< with their offsets in the file
};

std::vector<annotation> annotations_in(const token_list &tokens);

/// Whether there is one inside a span, or just before the statement or the declaration that it starts in.
bool is_annotated(const token_list &tokens, const span &code);

enum class contracts { none, of_kernels, on_host };
/// A contract on the host may speak of any buffer, at any time, without a step of the program that shows it.
contracts contracts_in(const tree &program);

/// Makes the lines that are inserted before a statement or a declaration come before its contract too.
void keep_contracts_in_place(const std::string &text, std::vector<edit> &edits);

/// The same passes, with a refusal if a clause no longer compiles after them, and a note if no kernel runs it any more.
std::vector<pass> carrying_contracts(std::vector<pass> passes);

} // namespace sheath::rewrite
