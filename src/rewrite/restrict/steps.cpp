#include "rewrite/restrict/steps.hpp"

#include "frontend/diagnostics.hpp"
#include "host/syntax.hpp"

namespace sheath::rewrite::restricting {

parsed_program::parsed_program(const tree &files, units parsed) : program(files), all(std::move(parsed)) {
  for (const auto &[path, each] : program.files)
    tokens_.emplace(path, each.text);
}

std::pair<std::size_t, std::size_t> parsed_program::tokens_of(const span &text) const {
  return {tokens(text.file).at(text.begin), tokens(text.file).at(text.end) - 1};
}

bool parsed_program::is_statement(const span &text) const {
  if (!tokens_.contains(text.file))
    return false;
  const auto [first, last] = tokens_of(text);
  return tokens(text.file).is_statement(first, last);
}

bool parsed_program::mentions(llvm::StringRef word) const {
  return llvm::any_of(tokens_, [&](const auto &each) {
    return !each.first.ends_with("/sheath.hpp") && llvm::is_contained(each.second, word);
  });
}

bool instance_visitor::TraverseDecl(clang::Decl *declared) {
  const auto *function = llvm::dyn_cast_if_present<clang::FunctionDecl>(declared);
  if (function == nullptr)
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declared);
  if (function->isDependentContext())
    return true;
  functions.push_back(function);
  const bool goes_on = clang::DynamicRecursiveASTVisitor::TraverseDecl(declared);
  functions.pop_back();
  return goes_on;
}

bool is_sycl(const clang::NamedDecl *declared, llvm::StringRef name) {
  return host::plain_name(declared) == name && host::library_of(*declared) == "sycl";
}

report::finding finding_at(clang::SourceLocation where, const clang::ASTContext &context, llvm::StringRef rule,
                           report::severity level, const llvm::Twine &message) {
  return {rule.str(), level, message.str(), frontend::location_of(where, context.getSourceManager())};
}

} // namespace sheath::rewrite::restricting
