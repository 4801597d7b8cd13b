// Uses of the runtime API that would compile after translation, but mean something else.
#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {
namespace {

bool changes_a_variable(const token &word) {
  return llvm::is_contained({"++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}, word.text);
}

} // namespace

void check_runtime_use(file_editor &file) {
  const token_list &tokens = file.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].text.starts_with("cuda") || !file.is_dropped(i))
      continue;
    if (tokens[i] == "cudaErrorAssert" && tokens[i - 1] != "case")
      file.refuse(i, "migrate.unsupported",
                  "a failed assertion in a kernel is a fault, and gives no such code; report through memory instead");
    const std::size_t close = tokens[i + 1] == "(" ? tokens.closing(i + 1).value_or(i) : i;
    for (std::size_t inner = i + 1; inner < close; ++inner)
      if (file.is_dropped(inner) && changes_a_variable(tokens[inner]) && tokens[inner + 1] != "]")
        file.refuse(i, "migrate.unsupported",
                    "SYCL needs no such argument, but this one changes a variable; do that in a statement of its own");
  }
}

} // namespace sheath::rewrite::migrate
