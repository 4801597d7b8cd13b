// What the text of a SYCL launch and of its kernel says.
#pragma once

#include "host/syntax.hpp"

namespace clang {
class Preprocessor;
}

namespace sheath::host {

/// The class of the function object that a call launches as a SYCL kernel, or null.
const clang::CXXRecordDecl *launched_by(const clang::Stmt &node);

/// With each instance of a template.
std::vector<const clang::FunctionDecl *> call_operators_of(const clang::CXXRecordDecl *closure);

/// Whether a call launches a lambda, and gives it no name.
bool is_unnamed_launch(const clang::Stmt &node);

/// Whether a node gets or uses the work-item's sub-group.
bool is_sub_group_use(const clang::Stmt &node);

/// Whether a kernel has `reqd_sub_group_size`, which leaves no trace in the syntax tree.
bool declares_sub_group_size(const clang::CXXMethodDecl &kernel, const clang::Preprocessor &macros);

/// Whether an argument of a queue's constructor is sure to hold the property `in_order`.
bool asks_for_order(const clang::Stmt *code);

/// Whether a queue is made on the default device, by name or for want of another.
bool is_on_default_device(const clang::CXXConstructExpr &queue);

/// Whether an expression is the default selector, or a device that it picks.
bool is_default_choice(const clang::Stmt *code);

} // namespace sheath::host
