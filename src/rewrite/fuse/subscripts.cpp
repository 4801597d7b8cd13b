#include "rewrite/fuse/subscripts.hpp"

namespace sheath::rewrite::fuse {
namespace {

using llvm::dyn_cast_or_null;

constexpr const char *escapes = "its address is used for more than reading and assigning elements";

/// The nodes of one function's body.
struct parent_map {
  const optimise::survey &program;
  const clang::FunctionDecl &function;

  const clang::Stmt *of(const clang::Stmt *node) const { return program.parent_of(*node, function); }
};

/// Whether an element is only read or assigned, so that nothing learns its address.
bool is_plain_use(const clang::Stmt &element, const parent_map &parents, const clang::ASTContext &context) {
  const clang::Stmt *parent = parents.of(&element);
  if (const auto *cast = dyn_cast_or_null<clang::ImplicitCastExpr>(parent))
    return cast->getCastKind() == clang::CK_LValueToRValue ||
           (cast->getCastKind() == clang::CK_NoOp && is_plain_use(*cast, parents, context));
  if (llvm::isa_and_nonnull<clang::ParenExpr, clang::ConditionalOperator>(parent))
    return is_plain_use(*parent, parents, context);
  if (const auto *binary = dyn_cast_or_null<clang::BinaryOperator>(parent))
    return binary->isAssignmentOp() && binary->getLHS() == &element;
  if (const auto *unary = dyn_cast_or_null<clang::UnaryOperator>(parent))
    return unary->isIncrementDecrementOp();
  const auto *call = dyn_cast_or_null<clang::CallExpr>(parent); // such as `min`, which takes references
  return call != nullptr && call->getDirectCallee() != nullptr &&
         !is_users(call->getDirectCallee()->getLocation(), context) &&
         llvm::cast<clang::Expr>(element).getType().isConstQualified();
}

class follower {
public:
  follower(knowledge &known, const clang::ASTContext &context, clang::QualType element, std::vector<edit> &edits)
      : known_(known), context_(context), element_(element), edits_(edits) {}

  obstacle follow(const clang::Expr &pointer, const parent_map &parents) {
    const clang::Stmt *operand = &pointer, *parent = parents.of(operand);
    while (keeps_pointer(parent))
      parent = parents.of(operand = parent);
    const auto *subscript = dyn_cast_or_null<clang::ArraySubscriptExpr>(parent);
    const auto *unary = dyn_cast_or_null<clang::UnaryOperator>(parent);
    if ((subscript != nullptr && subscript->getLHS() == operand) ||
        (unary != nullptr && unary->getOpcode() == clang::UO_Deref))
      return is_plain_use(*parent, parents, context_) ? obstacle() : escapes;

    const auto *call = dyn_cast_or_null<clang::CallExpr>(parent);
    const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->getDefinition() == nullptr || !is_users(callee->getLocation(), context_))
      return escapes;
    const unsigned index = std::find(call->getArgs(), call->getArgs() + call->getNumArgs(), operand) - call->getArgs();
    return index < callee->getNumParams() ? follow_into(*callee->getDefinition(), index) : escapes;
  }

private:
  static bool keeps_pointer(const clang::Stmt *node) {
    const auto *cast = dyn_cast_or_null<clang::ImplicitCastExpr>(node);
    return llvm::isa_and_nonnull<clang::ParenExpr>(node) ||
           (cast != nullptr &&
            (cast->getCastKind() == clang::CK_LValueToRValue || cast->getCastKind() == clang::CK_NoOp));
  }

  obstacle follow_into(const clang::FunctionDecl &function, unsigned index) {
    const clang::ParmVarDecl *parameter = function.getParamDecl(index);
    if (!followed_.insert(parameter).second)
      return std::nullopt;
    const clang::QualType type = parameter->getType();
    if (!type->isPointerType() || type->getPointeeType().isVolatileQualified() ||
        !context_.hasSameUnqualifiedType(type->getPointeeType(), element_))
      return escapes;
    const parent_map parents{known_.program, function};
    std::set<std::optional<span>> seen;
    obstacle why;
    for (const clang::DeclRefExpr *use : references_in(function.getBody())) {
      if (!why && use->getDecl() == parameter)
        why = follow(*use, parents);
      seen.insert(spelling_of(use->getLocation(), context_));
    }
    if (!why && has_unseen_use(*parameter, function, seen))
      why = "'" + function.getNameAsString() + "' may use it in code that is not compiled for the host";
    const auto retypes = [&](const clang::FunctionDecl *each) { return retype(*each->getParamDecl(index)); };
    if (!why && (!is_only_called(function) || !llvm::all_of(function.redecls(), retypes)))
      why = "the parameters of '" + function.getNameAsString() +
            "' cannot be changed: it is a template, a member, overloaded, exported or used other than in calls";
    return why;
  }

  bool has_unseen_use(const clang::ParmVarDecl &parameter, const clang::FunctionDecl &function,
                      const std::set<std::optional<span>> &seen) const {
    const std::optional<span> body = span_of(function.getBody()->getSourceRange(), context_);
    return !body || llvm::any_of(known_.mentions_of(parameter.getName()), [&](const span &each) {
      return each.file == body->file && body->begin <= each.begin && each.end <= body->end && !seen.contains(each);
    });
  }

  /// Whether every use of the function is a call that sees one of its declarations here.
  bool is_only_called(const clang::FunctionDecl &function) {
    if (function.getKind() != clang::Decl::Function || function.getIdentifier() == nullptr ||
        function.getTemplatedKind() != clang::FunctionDecl::TK_NonTemplate || function.isExternC() ||
        !function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()).isSingleResult() ||
        (function.isExternallyVisible() && !known_.program.model().has_main))
      return false;
    std::set<std::string> own_files;
    for (const clang::FunctionDecl *each : function.redecls())
      own_files.insert(spelling_of(each->getLocation(), context_).value_or(span{}).file);
    return llvm::all_of(known_.mentions_of(function.getName()), [&](const span &each) {
      const token_list &tokens = known_.program.tokens(each.file);
      return tokens[tokens.at(each.end)] == "(" && (!function.isExternallyVisible() || own_files.contains(each.file));
    });
  }

  bool retype(const clang::ParmVarDecl &parameter) {
    std::optional<span> text = span_of(parameter.getSourceRange(), context_);
    if (!text || !known_.program.files().files.contains(text->file) || parameter.hasDefaultArg() ||
        parameter.hasAttrs())
      return false;
    // Clang's range leaves out qualifiers at either end.
    const token_list &tokens = known_.program.tokens(text->file);
    std::size_t first = tokens.at(text->begin), end = tokens.at(text->end);
    while (tokens[first - 1].is_word)
      --first;
    while (tokens[end].is_word)
      ++end;
    if ((tokens[first - 1] != "," && tokens[first - 1] != "(") || (tokens[end] != "," && tokens[end] != ")"))
      return false;
    const clang::QualType written = parameter.getOriginalType();
    const bool is_spelled_out = llvm::isa<clang::PointerType, clang::ArrayType>(written.getTypePtr());
    const clang::QualType pointee = parameter.getType()->getPointeeType();
    const std::string element =
        (is_spelled_out ? pointee : pointee.getCanonicalType()).getAsString(context_.getPrintingPolicy());
    const std::string name = parameter.getName().empty() ? "" : " " + parameter.getName().str();
    edits_.push_back({{text->file, tokens[first].begin, tokens[end - 1].end()},
                      {"sheath::elements<" + element + ">" + name},
                      "a fused kernel passes a private element in place of a buffer"});
    return true;
  }

  knowledge &known_;
  const clang::ASTContext &context_;
  clang::QualType element_;
  std::vector<edit> &edits_;
  llvm::DenseSet<const clang::ParmVarDecl *> followed_;
};

} // namespace

clang::QualType element_type(const capture &captured) {
  const clang::QualType type = captured.variable->getType().getNonReferenceType();
  clang::QualType element = type->getPointeeType();
  if (is_class(type, "sheath", "USMBuffer"))
    element = llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())
                  ->getTemplateArgs()[0]
                  .getAsType();
  const bool is_number = !element.isNull() && element->isBuiltinType() && element->isArithmeticType();
  return is_number && !element.isVolatileQualified() ? element.getCanonicalType().getUnqualifiedType()
                                                     : clang::QualType();
}

const clang::Expr *pointer_in(const knowledge &known, const clang::DeclRefExpr &use, const launch &owner) {
  if (use.getType()->isPointerType())
    return &use;
  const auto *member =
      dyn_cast_or_null<clang::MemberExpr>(known.program.parent_of(use, *owner.kernel->getCallOperator()));
  return member != nullptr && member->getType()->isPointerType() && member->getEndLoc().isFileID() ? member : nullptr;
}

obstacle only_subscripted(knowledge &known, const launch &owner, const capture &captured, std::vector<edit> &edits) {
  if (captured.has_fixed_name || owner.kernel->isGenericLambda())
    return "it is named in a macro or in a generic lambda";
  const parent_map parents{known.program, *owner.kernel->getCallOperator()};
  follower uses(known, *owner.context, element_type(captured), edits);
  for (const clang::DeclRefExpr *use : captured.uses) {
    const clang::Expr *pointer = pointer_in(known, *use, owner);
    if (obstacle why = pointer != nullptr ? uses.follow(*pointer, parents) : escapes)
      return why;
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::fuse
