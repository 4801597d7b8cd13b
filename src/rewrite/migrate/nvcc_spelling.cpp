#include "rewrite/migrate/nvcc_spelling.hpp"

#include "rewrite/migrate/includes.hpp"
#include "rewrite/tokens.hpp"

namespace sheath::rewrite::migrate {
namespace {

/// The first token of the variable, member or element that ends at `last`.
std::size_t start_of_target(const token_list &tokens, std::size_t last) {
  while (tokens[last] == "]" && tokens.opening(last))
    last = *tokens.opening(last) - 1;
  last = tokens[last] == ")" ? tokens.opening(last).value_or(last) : last;
  if (tokens[last - 1] == "." || tokens[last - 1] == "->")
    return start_of_target(tokens, last - 2);
  return tokens[last - 1] == "*" && llvm::is_contained({";", "{", "}", ")", "(", "else"}, tokens[last - 2].text)
             ? last - 1
             : last;
}

/// C that calls CUDA becomes C++, in which the result of `malloc` needs a cast.
void cast_allocations(const std::string &path, const std::string &text, std::vector<edit> &edits) {
  const token_list tokens(text);
  for (std::size_t i = 1; i < tokens.size(); ++i)
    if (tokens[i] == "=" && tokens[i + 2] == "(" &&
        llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc"}, tokens[i + 1].text)) {
      const unsigned first = tokens[start_of_target(tokens, i - 1)].begin, place = tokens[i + 1].begin;
      edits.push_back({{path, place, place},
                       {"(__typeof__(" + text.substr(first, tokens[i - 1].end() - first) + "))"},
                       "C++ does not convert a void pointer by itself"});
    }
}

} // namespace

llvm::Expected<changes> respell_for_clang(const tree &program) {
  changes all;
  for (const frontend::source &input : program.sources)
    if (becomes_cpp(input.path, program))
      cast_allocations(input.path, program.files.at(input.path).text, all.edits);
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    const auto respell = [&](std::size_t first, std::size_t last, const char *text) {
      all.edits.push_back({{path, tokens[first].begin, tokens[last].end()}, {text}, "only nvcc reads this spelling"});
    };
    bool in_launch = false;
    int depth = 0; // of the brackets in a launch
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.matches(i, "<< <") && tokens[i - 1] != "operator") {
        respell(i, i + 1, "<<<");
        in_launch = true;
      } else if (in_launch && tokens.matches(i, ">> > (")) {
        respell(i, i + 1, ">>>");
      } else if (in_launch && depth == 0 && tokens[i] == "{" &&
                 (tokens[i - 1] == "," || tokens[i - 1].text.ends_with("<"))) {
        respell(i, i, "dim3{");
      } else if (tokens[i] == "register" && tokens[i - 1] != "define") {
        all.edits.push_back({{path, tokens[i].begin, tokens[i].end() + (each.text[tokens[i].end()] == ' ' ? 1 : 0)},
                             {},
                             "C++17 has no `register`"});
      } else if (tokens[i] == "__NVCC__") {
        respell(i, i, "__CUDACC__");
      }
      in_launch = (in_launch || tokens[i] == "<<<") && tokens[i] != ";" && tokens[i] != ">>>";
      depth = !in_launch ? 0 : depth + (tokens[i] == "(" || tokens[i] == "{") - (tokens[i] == ")" || tokens[i] == "}");
    }
  }
  return all;
}

} // namespace sheath::rewrite::migrate
