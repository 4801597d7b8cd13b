// No code escapes the rules by posing as a library.
#include "rules/catalogue.hpp"

#include <clang/Lex/PreprocessingRecord.h>

namespace sheath::rules {
namespace {

bool poses_as_system_header(const own_file &file, std::size_t index) {
  const llvm::StringRef word = file[index];
  const bool starts_line = index == 0 || file.words[index - 1].line != file.words[index].line;
  return (word == "system_header" && file[index - 2] == "pragma") || word.ends_with(" system_header\"") ||
         (word == "#" && starts_line && llvm::isDigit(file[index + 1].empty() ? ' ' : file[index + 1].front()));
}

/// A macro of the user's can change what the portable header means without changing its text.
void check_macros(const code &program, clang::ASTUnit &unit, findings &out) {
  clang::PreprocessingRecord *record = unit.getPreprocessor().getPreprocessingRecord();
  for (const clang::PreprocessedEntity *each : llvm::make_range(record->local_begin(), record->local_end())) {
    const auto *use = llvm::dyn_cast_if_present<clang::MacroExpansion>(each);
    if (use == nullptr || use->getDefinition() == nullptr ||
        unit.getSourceManager().isInSystemHeader(use->getSourceRange().getBegin()))
      continue;
    const report::location used = place_of(use->getSourceRange().getBegin(), unit.getASTContext());
    const report::location defined = place_of(use->getDefinition()->getLocation(), unit.getASTContext());
    const llvm::StringRef name = use->getName()->getName();
    const bool is_flag =
        defined.file == "<built-in>" && !unit.getSourceManager().isInSystemHeader(use->getDefinition()->getLocation());
    if (program.copies().contains(used.file) && !program.is_own(used) && (program.is_own(defined) || is_flag) &&
        !name.starts_with("_"))
      out.violated(is_flag ? used : defined, "the macro " + name + " changes the portable header; rename it");
  }
}

} // namespace

void check_hidden_code(const subject &program, findings &out) {
  for (const auto &[path, copy] : program.code.copies())
    for (const unsigned line : copy.changes)
      out.violated({path, line}, "from here the portable header is not as this release of Sheath writes it; undo the "
                                 "change, or let `sheath restrict` write it again");
  for (const routine &each : program.code.routines()) {
    const report::location where = place_of(each.declaration->getLocation(), each.context());
    if (const llvm::StringRef library = host::library_of(*each.declaration);
        (library == "sheath" || library == "sycl") && program.code.is_own(where))
      out.violated(where, "this is defined in namespace " + library + ", whose names are trusted; move it to your own");
  }
  for (const own_file &file : program.code.files())
    for (std::size_t index = 0; index < file.words.size(); ++index)
      if (poses_as_system_header(file, index))
        out.violated(file.place_of(index), "this makes what follows a system header, which is not checked; remove it");
  for (clang::ASTUnit *unit : program.code.units)
    check_macros(program.code, *unit, out);
}

} // namespace sheath::rules
