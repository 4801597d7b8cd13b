#include "host/program.hpp"

#include "frontend/diagnostics.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

namespace sheath::host {

void for_each_step(llvm::ArrayRef<step> steps, llvm::function_ref<void(const step &)> visit) {
  for (const step &each : steps) {
    visit(each);
    for_each_step(each.body, visit);
    for_each_step(each.otherwise, visit);
  }
}

bool is_within(const step &inner, const step &outer) {
  return &inner == &outer || (inner.parent != nullptr && is_within(*inner.parent, outer));
}

const step *loop_around(const step &inner) {
  const step *outer = inner.parent;
  return outer == nullptr || outer->kind == action::loop ? outer : loop_around(*outer);
}

report::location location_of(const step &at) {
  if (at.node == nullptr || at.function == nullptr)
    return {};
  return frontend::location_of(at.node->getBeginLoc(), at.function->getASTContext().getSourceManager());
}

} // namespace sheath::host
