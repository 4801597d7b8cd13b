// Nothing depends on SYCLomatic's helper library.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

constexpr const char *message = "this depends on SYCLomatic's dpct library; `sheath restrict` replaces it";

} // namespace

void find_dpct(const own_file &file, findings &out) {
  for (std::size_t index = 0; index < file.words.size(); ++index) {
    const llvm::StringRef word = file[index];
    const bool is_library = word == "dpct" || word == "syclcompat";
    if ((is_library && (file[index + 1] == "::" || file[index - 1] == "namespace" ||
                        (file[index - 1] == "<" && file[index + 1] == "/"))) ||
        word.starts_with("DPCT_") || (file[index - 1] == "include" && word.starts_with("\"dpct/")))
      out.violated(file.place_of(index), message);
  }
}

void check_dpct(const subject &program, findings &out) {
  for (const own_file &each : program.code.files())
    find_dpct(each, out);
  for (const site<clang::Expr> &each : program.code.all<clang::Expr>())
    if (const clang::FunctionDecl *callee = callee_of(*each.node);
        callee != nullptr && host::library_of(*callee) == "dpct")
      out.violated(each.where, message);
}

} // namespace sheath::rules
