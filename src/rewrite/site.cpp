#include "rewrite/site.hpp"

#include "frontend/kernels.hpp"
#include "host/syntax.hpp"
#include "rewrite/syntax.hpp"

namespace sheath::rewrite {

llvm::StringRef site::name() const { return host::callee_name(*node); }

span site::name_span() const { return *span_of(call().getCallee()->getSourceRange(), context()); }

span site::argument(unsigned index) const { return *span_of(call().getArg(index)->getSourceRange(), context()); }

unfollowed_text::unfollowed_text(const host::program &model) {
  for (const clang::FunctionDecl *each : model.unfollowed) {
    const clang::ASTContext &context = each->getASTContext();
    const clang::SourceRange range = context.getSourceManager().getExpansionRange(each->getSourceRange()).getAsRange();
    if (const auto where = span_of(range, context); where && is_users(each->getLocation(), context))
      functions_.push_back(*where);
  }
}

bool unfollowed_text::contains(const span &where) const {
  return llvm::any_of(functions_, [&](const span &each) {
    return each.file == where.file && each.begin <= where.begin && where.end <= each.end;
  });
}

std::vector<ir::program> kernels_of(const std::vector<frontend::source> &sources, const frontend::overlay &texts) {
  std::vector<ir::program> programs;
  for (const frontend::source &each : sources)
    if (auto compiled = llvm::expectedToOptional(frontend::compile_kernels(each, texts)))
      programs.push_back(std::move(*compiled));
  return programs;
}

} // namespace sheath::rewrite
