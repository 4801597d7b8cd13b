#include "rewrite/restrict/allocations.hpp"

#include "host/syntax.hpp"

namespace sheath::rewrite::restricting {
namespace {

/// The `n` of `n * sizeof(T)` or `sizeof(T) * n`.
const clang::Expr *count_in(const clang::Expr &bytes, clang::QualType pointee, const clang::ASTContext &context) {
  const auto is_size = [&](const clang::Expr *factor) {
    const auto *size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(factor->IgnoreParenImpCasts());
    return size != nullptr && size->getKind() == clang::UETT_SizeOf &&
           context.hasSameUnqualifiedType(size->getTypeOfArgument(), pointee);
  };
  const auto *product = llvm::dyn_cast<clang::BinaryOperator>(bytes.IgnoreParenImpCasts());
  if (product == nullptr || product->getOpcode() != clang::BO_Mul || !product->getType()->isIntegerType())
    return nullptr;
  return is_size(product->getRHS()) ? product->getLHS() : is_size(product->getLHS()) ? product->getRHS() : nullptr;
}

} // namespace

llvm::StringRef allocation_kind(const clang::CallExpr &call, llvm::StringRef space) {
  llvm::StringRef name = host::name_in(space, call.getDirectCallee());
  return name.consume_front("malloc_") && llvm::is_contained({"device", "host", "shared", "pitched"}, name) ? name : "";
}

std::optional<allocation> describe_allocation(const clang::CallExpr &call, const clang::Expr &whole,
                                              clang::QualType pointee, const clang::ASTContext &context) {
  const bool is_native = allocation_kind(call, "sheath").empty();
  const clang::Expr &amount = *call.getArg(is_native ? 0 : 1);
  const std::optional<span> text = span_of(whole.getSourceRange(), context);
  const std::optional<span> amount_text = span_of(amount.getSourceRange(), context);
  const auto is_inside = [&](const std::optional<span> &part) {
    return text && part && text->begin < part->begin && part->end < text->end;
  };
  if (allocation_kind(call, "sheath") == "pitched") {
    const std::optional<span> shape = span_of({amount.getBeginLoc(), call.getArg(3)->getEndLoc()}, context);
    return is_inside(shape) ? std::optional(allocation{.call = *text, .kind = "pitched", .shape = shape})
                            : std::nullopt;
  }
  if (!is_inside(amount_text) || (call.getNumArgs() > 2 && !call.getArg(2)->isDefaultArgument()))
    return std::nullopt;
  allocation found{
      .call = *text, .kind = allocation_kind(call, is_native ? "sycl" : "sheath").str(), .amount = *amount_text};

  if (is_native) {
    found.queue = span_of(call.getArg(1)->getSourceRange(), context);
    if (!is_inside(found.queue) || !is_sycl(call.getArg(1)->getType()->getAsCXXRecordDecl(), "queue"))
      return std::nullopt;
    if (const clang::QualType unit = call.getType()->getPointeeType(); !unit->isVoidType()) {
      if (!context.hasSameUnqualifiedType(unit, pointee))
        return std::nullopt;
      found.count = found.amount;
      return found;
    }
  }
  const auto *literal = llvm::dyn_cast<clang::IntegerLiteral>(amount.IgnoreParenImpCasts());
  if (literal != nullptr && context.getSourceManager().getSpellingLoc(literal->getLocation()) ==
                                context.getSourceManager().getFileLoc(literal->getLocation()))
    found.literal_bytes = literal->getValue().getLimitedValue();
  if (const clang::Expr *count = count_in(amount, pointee, context))
    if (const std::optional<span> count_text = span_of(count->getSourceRange(), context); is_inside(count_text))
      found.count = count_text;
  return found;
}

} // namespace sheath::rewrite::restricting
