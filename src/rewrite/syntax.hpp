// From a tree's files to Clang's syntax trees, and from places in those back to spans.
#pragma once

#include "frontend/parse.hpp"
#include "rewrite/pass.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace sheath::rewrite {

using units = std::vector<std::unique_ptr<clang::ASTUnit>>;

/// Parses every source afresh. The errors of all of them are reported together.
llvm::Expected<units> parse_sources(const tree &program);

/// A pass that changes nothing, and refuses if what the earlier ones made does not compile.
llvm::Expected<changes> check_compiles(const tree &program);

/// The text of a range of tokens. There is none if the range is only part of what a macro expands to.
std::optional<span> span_of(clang::SourceRange range, const clang::ASTContext &context);

/// Where one token is spelled, which may be in a macro's definition. There is none for a pasted token.
std::optional<span> spelling_of(clang::SourceLocation token, const clang::ASTContext &context);

/// Whether `place` is in the user's own code: not in a system header, nor in the portable header.
bool is_users(clang::SourceLocation place, const clang::ASTContext &context);

/// Like `span_of`, or else the range's text in the one macro definition that spells both of its ends.
std::optional<span> written_span(clang::SourceRange range, const clang::ASTContext &context);

/// Visits the user's top-level declarations.
void walk_users_code(clang::DynamicRecursiveASTVisitor &visitor, const clang::ASTContext &context);

} // namespace sheath::rewrite
