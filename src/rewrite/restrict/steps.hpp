// The restrictions. Each looks at the same syntax trees, and adds its edits and findings.
#pragma once

#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"

namespace sheath::rewrite::restricting {

/// A parsed program, with its tokens.
class parsed_program {
public:
  parsed_program(const tree &files, units parsed);

  const token_list &tokens(const std::string &path) const { return tokens_.at(path); }

  /// The first and the last token of a span.
  std::pair<std::size_t, std::size_t> tokens_of(const span &text) const;

  /// Whether a span is a whole statement, so that its value is not used.
  bool is_statement(const span &text) const;

  bool mentions(llvm::StringRef word) const;

  const tree &program;
  const units all;

private:
  std::map<std::string, token_list> tokens_;
};

/// Visits code as it is compiled: the instances of templates, and not their patterns.
class instance_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  instance_visitor() { ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true; }
  bool TraverseDecl(clang::Decl *declared) override;

protected:
  std::vector<const clang::FunctionDecl *> functions; ///< around the present place; the last is the innermost
};

/// Whether `declared` is SYCL's and has this name.
bool is_sycl(const clang::NamedDecl *declared, llvm::StringRef name);

report::finding finding_at(clang::SourceLocation where, const clang::ASTContext &context, llvm::StringRef rule,
                           report::severity level, const llvm::Twine &message);

void remove_exceptions(const parsed_program &parsed, changes &all);
void order_queues(const parsed_program &parsed, changes &all);
void state_defaults(const parsed_program &parsed, changes &all);
void wait_after_kernels(const parsed_program &parsed, changes &all);
void name_kernels(const parsed_program &parsed, changes &all);
void replace_atomic_loops(const parsed_program &parsed, changes &all);
void use_usm_buffers(const parsed_program &parsed, changes &all);
/// For a program that has had the others.
void replace_buffers(const parsed_program &parsed, changes &all);

/// Whether a kernel uses a pipe. It must then run beside others, and so cannot be put in order or waited for.
bool has_pipes(const parsed_program &parsed);

} // namespace sheath::rewrite::restricting
