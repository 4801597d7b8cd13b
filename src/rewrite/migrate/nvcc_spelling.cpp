#include "rewrite/migrate/nvcc_spelling.hpp"

#include "rewrite/tokens.hpp"

namespace sheath::rewrite::migrate {

llvm::Expected<changes> respell_for_clang(const tree &program) {
  changes all;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    const auto respell = [&](std::size_t first, std::size_t last, const char *text) {
      all.edits.push_back({{path, tokens[first].begin, tokens[last].end()}, {text}, "only nvcc reads this spelling"});
    };
    bool in_launch = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.matches(i, "<< <") && tokens[i - 1] != "operator") {
        respell(i, i + 1, "<<<");
        in_launch = true;
      } else if (in_launch && tokens.matches(i, ">> > (")) {
        respell(i, i + 1, ">>>");
      } else if (tokens[i] == "register" && tokens[i - 1] != "define") {
        all.edits.push_back({{path, tokens[i].begin, tokens[i].end() + (each.text[tokens[i].end()] == ' ' ? 1 : 0)},
                             {},
                             "C++17 has no `register`"});
      } else if (tokens[i] == "__NVCC__") {
        respell(i, i, "__CUDACC__");
      }
      in_launch = (in_launch || tokens[i] == "<<<") && tokens[i] != ";";
    }
  }
  return all;
}

} // namespace sheath::rewrite::migrate
