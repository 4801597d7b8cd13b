// What a launch passes, and whether its kernel can have a name.
#pragma once

#include "rewrite/migrate/clang_queries.hpp"

namespace sheath::rewrite::migrate {

/// The template parameters of the functions around a launch, each after a comma; none if a name cannot hold them.
std::optional<std::string> instance_of(llvm::ArrayRef<const clang::FunctionDecl *> enclosing);

/// Describes a launch of `kernel` inside the functions `enclosing`, of which the last is the innermost.
launch describe_launch(const clang::CUDAKernelCallExpr &launched, const clang::FunctionDecl &kernel,
                       llvm::ArrayRef<const clang::FunctionDecl *> enclosing);

/// Keeps what is true of both uses of a launch's text.
void merge_launch(launch &known, const launch &another);

/// The names in a call that need no value: its callee, or the kernel that it only tunes or asks about.
std::vector<const clang::Expr *> plainly_named(const clang::CallExpr &called);

/// The kernels in a braced list, as the compiler has resolved it.
std::vector<clang::DeclRefExpr *> kernels_listed_in(clang::Expr &value);

/// Whether a name, or its address, is the whole of a template argument.
bool is_template_argument(const clang::DeclRefExpr &name, const facts &known, const clang::ASTContext &context);

} // namespace sheath::rewrite::migrate
