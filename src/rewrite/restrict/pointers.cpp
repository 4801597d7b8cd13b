#include "rewrite/restrict/pointers.hpp"

#include "frontend/diagnostics.hpp"
#include "rewrite/restrict/allocations.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::rewrite::restricting {
namespace {

using use_kind = pointer_use::kind;

constexpr const char *is_changed = "it is also set in another way, so its extent would not stay true";
constexpr const char *is_in_macro = "a macro or another form of allocation hides part of its use";

bool is_array_of_pointers(clang::QualType type) {
  return type->isArrayType() && type->getAsArrayTypeUnsafe()->getElementType()->isPointerType();
}

/// An array of pointers counts as one pointer, which each of its elements names.
const clang::DeclaratorDecl *pointer_named(const clang::Expr *value) {
  value = value->IgnoreParens();
  if (const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(value)) {
    const clang::Expr *array = element->getLHS()->IgnoreImpCasts();
    return is_array_of_pointers(array->getType()) && llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(array)
               ? pointer_named(array)
               : nullptr;
  }
  const clang::ValueDecl *named = nullptr;
  if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(value))
    named = reference->getDecl();
  else if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(value))
    named = member->getMemberDecl();
  return llvm::dyn_cast_if_present<clang::DeclaratorDecl>(named);
}

/// Of a pointer, or of the pointers in an array.
clang::QualType pointee_of(const clang::DeclaratorDecl &declared) {
  const clang::QualType type = declared.getType();
  return (is_array_of_pointers(type) ? type->getAsArrayTypeUnsafe()->getElementType() : type)->getPointeeType();
}

/// The left side of a plain assignment; otherwise null.
const clang::Expr *assigned_in(const clang::Expr *value) {
  const auto *assignment = llvm::dyn_cast<clang::BinaryOperator>(value);
  return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign ? assignment->getLHS() : nullptr;
}

const clang::Expr *operand_of(const clang::Expr *value, clang::UnaryOperatorKind operation) {
  const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(value);
  return unary != nullptr && unary->getOpcode() == operation ? unary->getSubExpr() : nullptr;
}

class pointer_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  pointer_visitor(const parsed_program &parsed, clang::ASTUnit &unit, pointer_facts &known)
      : parsed_(parsed), unit_(unit), context_(unit.getASTContext()), known_(known) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(clang::Decl *declared) override {
    const auto *function = llvm::dyn_cast_if_present<clang::FunctionDecl>(declared);
    const llvm::SaveAndRestore outer(in_pattern_, function == nullptr ? in_pattern_ : function->isDependentContext());
    known_.has_main |= function != nullptr && function->isMain();
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declared);
  }

  bool TraverseLambdaCapture(clang::LambdaExpr *lambda, const clang::LambdaCapture *capture, clang::Expr *) override {
    return !lambda->isInitCapture(capture) || TraverseDecl(capture->getCapturedVar());
  }

  bool TraverseConstructorInitializer(clang::CXXCtorInitializer *initial) override {
    if (initial->isWritten() && initial->getMember() != nullptr)
      assign(*initial->getMember(), *initial->getInit());
    return clang::DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initial);
  }

  bool VisitForStmt(clang::ForStmt *loop) override {
    if (const auto *statement = llvm::dyn_cast_if_present<clang::DeclStmt>(loop->getInit()))
      for (const clang::Decl *each : statement->decls())
        if (pointer *found = tracked(llvm::dyn_cast<clang::DeclaratorDecl>(each)))
          found->obstacle = "it is declared in a loop's head";
    return true;
  }

  bool VisitDeclaratorDecl(clang::DeclaratorDecl *declared) override {
    const clang::SourceLocation first =
        first_declarators_.try_emplace(declared->getBeginLoc(), declared->getLocation()).first->second;
    pointer *found = tracked(declared);
    if (found == nullptr)
      return true;
    describe(*declared, first, *found);
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
    const clang::Expr *initial =
        variable != nullptr ? variable->getInit() : llvm::cast<clang::FieldDecl>(declared)->getInClassInitializer();
    if (initial != nullptr)
      assign(*declared, *initial);
    return true;
  }

  bool VisitInitListExpr(clang::InitListExpr *list) override {
    const clang::RecordDecl *record =
        list->getType().isNull() ? nullptr : list->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record != nullptr && list->getNumInits() > 0)
      pin_fields(*record);
    return true;
  }

  bool VisitBinaryOperator(clang::BinaryOperator *operation) override {
    if (operation->getOpcode() == clang::BO_Assign && tracked(pointer_named(operation->getLHS())) != nullptr)
      mark(operation->getLHS(), assign(*pointer_named(operation->getLHS()), *operation->getRHS()));
    if (operation->isEqualityOp())
      for (const clang::Expr *side : {operation->getLHS(), operation->getRHS()})
        note_test(side);
    return true;
  }

  bool VisitCastExpr(clang::CastExpr *cast) override {
    const clang::Expr *inner = cast->getSubExpr()->IgnoreParens();
    const clang::CastKind kind = cast->getCastKind();
    if (const clang::Expr *target = assigned_in(inner);
        target != nullptr && kind != clang::CK_ToVoid && !chained_.contains(target))
      if (pointer *found = tracked(pointer_named(target)))
        found->obstacle = "the value of an assignment to it is used";
    if (kind == clang::CK_LValueToRValue || kind == clang::CK_ToVoid ||
        (kind == clang::CK_NoOp && cast->getType().isConstQualified()))
      mark(inner, use_kind::value);
    else if (kind == clang::CK_ArrayToPointerDecay)
      mark_array(inner, use_kind::elements);
    else if (kind == clang::CK_PointerToBoolean || cast->getType()->isVoidPointerType())
      mark(inner->IgnoreParenImpCasts(), use_kind::address);
    if (kind == clang::CK_PointerToBoolean)
      note_test(inner);
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(clang::UnaryExprOrTypeTraitExpr *size) override {
    if (!size->isArgumentType()) {
      mark(size->getArgumentExpr(), use_kind::value);
      if (llvm::isa<clang::ParenExpr>(size->getArgumentExpr()))
        mark_array(size->getArgumentExpr()->IgnoreParens(), use_kind::size);
    }
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    const std::string name = callee == nullptr || callee->getIdentifier() == nullptr || call->getNumArgs() == 0 ||
                                     (callee->getName() != "free" && callee->getName() != "swap")
                                 ? ""
                                 : callee->getQualifiedNameAsString();
    if (name == "sheath::free")
      note_release(*call);
    else if (name == "std::swap" && call->getNumArgs() == 2)
      note_swap(call->getArg(0), call->getArg(1));
    else if (!allocation_kind(*call, "sheath").empty())
      note_checked_allocation(*call);
    else if (!allocation_kind(*call, "sycl").empty() && !claimed_.contains(call))
      note_other(*call);
    return true;
  }

  bool VisitArraySubscriptExpr(clang::ArraySubscriptExpr *element) override {
    if (pointer_named(element) == nullptr)
      return true;
    subscripted_.insert(element->getLHS()->IgnoreImpCasts());
    return note_use(*element, element->getLHS()->IgnoreImpCasts()->getExprLoc());
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *reference) override {
    return note_use(*reference, reference->getLocation());
  }
  bool VisitMemberExpr(clang::MemberExpr *member) override { return note_use(*member, member->getMemberLoc()); }

private:
  std::string key_of(const clang::DeclaratorDecl &declared) const {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declared);
    if (variable != nullptr && variable->hasExternalFormalLinkage() && !variable->isStaticDataMember())
      return variable->getQualifiedNameAsString();
    const std::optional<span> name = spelling_of(declared.getCanonicalDecl()->getLocation(), context_);
    return name ? name->file + ":" + std::to_string(name->begin) : "";
  }

  pointer *tracked(const clang::DeclaratorDecl *declared) {
    if (!llvm::isa_and_present<clang::VarDecl, clang::FieldDecl>(declared) ||
        !is_users(declared->getLocation(), context_) ||
        !(declared->getType()->isPointerType() || is_array_of_pointers(declared->getType()) ||
          declared->getType()->isUndeducedType() || declared->getType()->getContainedAutoType() != nullptr))
      return nullptr;
    return &known_.pointers[key_of(*declared)];
  }

  void describe(const clang::DeclaratorDecl &declared, clang::SourceLocation first, pointer &found) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declared);
    const auto *field = llvm::dyn_cast<clang::FieldDecl>(&declared);
    const std::optional<span> name = span_of(declared.getLocation(), context_);
    const std::optional<span> first_name = span_of(first, context_);
    const bool is_deduced = declared.getType()->getContainedAutoType() != nullptr;
    const clang::QualType pointee = pointee_of(declared);
    const bool is_array = is_array_of_pointers(declared.getType());
    if (llvm::isa<clang::ParmVarDecl>(declared) ||
        (variable != nullptr && (variable->isInitCapture() || variable->isStaticDataMember())) ||
        (field != nullptr && field->getParent()->isUnion()))
      found.obstacle = "it is a parameter, a capture, a static member or part of a union";
    else if (!name || !first_name || declared.getLocation().isMacroID() || declared.getBeginLoc().isMacroID())
      found.obstacle = is_in_macro;
    else if (!pointee.isNull() && !pointee->isDependentType() &&
             (pointee->isIncompleteType() || pointee.hasQualifiers()))
      found.obstacle = "it does not point to a plain complete type";
    else if (is_array &&
             (pointee->isArrayType() || parsed_.tokens(name->file)[parsed_.tokens(name->file).at(name->end)] != "["))
      found.obstacle = "its type is not written as an array of plain pointers";
    else
      found.declarations.insert({*name, *first_name, is_deduced, is_array});
    found.is_exported |= field != nullptr ? !context_.getSourceManager().isInMainFile(field->getLocation()) &&
                                                field->getAccess() == clang::AS_public
                                          : variable->hasExternalFormalLinkage() && variable->hasExternalStorage();
    if (!found.name.empty())
      return; // a template's own spelling comes before its instances'
    found.name = declared.getNameAsString();
    found.where = frontend::location_of(declared.getLocation(), context_.getSourceManager());
    if (pointee.isNull() || pointee->isUndeducedType() || (is_deduced && pointee->isDependentType()))
      return;
    found.pointee = pointee.getAsString(context_.getPrintingPolicy());
    if (pointee->isDependentType() || pointee->isIncompleteType() || pointee->isFunctionType())
      return;
    found.pointee_size = context_.getTypeSizeInChars(pointee).getQuantity();
    if (const clang::ArrayType *array = context_.getAsConstantArrayType(pointee)) {
      found.element = array->getElementType().getAsString(context_.getPrintingPolicy());
      found.element_size = context_.getTypeSizeInChars(array->getElementType()).getQuantity();
    }
  }

  void pin_fields(const clang::RecordDecl &record) {
    for (const clang::FieldDecl *field : record.fields()) {
      if (pointer *found = tracked(field))
        found->obstacle = "a list of values initialises its structure";
      if (const clang::RecordDecl *inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl())
        pin_fields(*inner);
    }
  }

  /// Notes the value that a pointer is given, and says how its name is then used.
  use_kind assign(const clang::DeclaratorDecl &target, const clang::Expr &value) {
    pointer *found = tracked(&target);
    if (found == nullptr || (in_pattern_ && value.isInstantiationDependent()))
      return use_kind::value;
    const auto *call = llvm::dyn_cast<clang::CallExpr>(value.IgnoreImplicit()->IgnoreParenCasts());
    const auto *list = llvm::dyn_cast<clang::InitListExpr>(&value);
    if (call != nullptr && !allocation_kind(*call, "sycl").empty()) {
      claimed_.insert(call);
      add_allocation(*found, *call, describe_allocation(*call, value, pointee_of(target), context_));
      return use_kind::whole;
    }
    if (list != nullptr && list->getNumInits() == 0)
      return use_kind::whole;
    if (list != nullptr && list->getType()->isArrayType()) {
      for (const clang::Expr *each : list->inits())
        assign(target, *each);
      return use_kind::whole;
    }
    const clang::Expr &single = list != nullptr ? *list->getInit(0) : value;
    if (list == nullptr && note_copy(*found, target, value))
      return use_kind::whole;
    if (single.IgnoreParenCasts()->isNullPointerConstant(
            unit_.getASTContext(), clang::Expr::NPC_ValueDependentIsNotNull) == clang::Expr::NPCK_NotNull) {
      found->obstacle = is_changed;
      return use_kind::value;
    }
    const std::optional<span> text = span_of(value.getSourceRange(), context_);
    if (text)
      found->nulls.insert(*text);
    return text ? use_kind::whole : use_kind::value;
  }

  /// Whether a value is just another pointer of the same type, or an assignment to one, which may be a buffer too.
  bool note_copy(pointer &found, const clang::DeclaratorDecl &target, const clang::Expr &value) {
    const clang::Expr *chained = assigned_in(value.IgnoreParenImpCasts());
    const clang::Expr *source = chained != nullptr ? chained : value.IgnoreParenImpCasts();
    const clang::DeclaratorDecl *declared = pointer_named(source);
    const std::optional<span> name =
        tracked(declared) != nullptr && source->getType()->isPointerType() ? end_of_name(*source) : std::nullopt;
    if (!name || source->getExprLoc().isMacroID() || pointee_of(target).isNull() ||
        !context_.hasSameType(pointee_of(*declared), pointee_of(target)))
      return false;
    if (chained == nullptr) {
      found.copies[*name] = key_of(*declared);
      return true;
    }
    found.partners.insert(key_of(*declared));
    tracked(declared)->partners.insert(key_of(target));
    chained_.insert(chained);
    return true;
  }

  /// The last token of what names a pointer.
  std::optional<span> end_of_name(const clang::Expr &named) const { return spelling_of(named.getEndLoc(), context_); }

  void add_allocation(pointer &found, const clang::CallExpr &call, const std::optional<allocation> &made) {
    if (!made) {
      found.obstacle = is_in_macro;
      return note_other(call);
    }
    allocation &known = found.allocations.try_emplace(made->call, *made).first->second;
    if (known.count != made->count)
      known.count.reset();
  }

  void note_checked_allocation(const clang::CallExpr &call) {
    const clang::Expr *target = operand_of(call.getArg(0)->IgnoreParenCasts(), clang::UO_AddrOf);
    pointer *found = target == nullptr ? nullptr : tracked(pointer_named(target));
    if (found == nullptr)
      return note_other(call);
    std::optional<allocation> made = describe_allocation(call, call, target->getType()->getPointeeType(), context_);
    const std::optional<span> target_text = span_of(target->getSourceRange(), context_);
    if (made && target_text)
      made->target = target_text;
    else
      made.reset();
    add_allocation(*found, call, made);
    mark(target, use_kind::whole);
  }

  void note_other(const clang::CallExpr &call) {
    if (const std::optional<span> text = written_span(call.getSourceRange(), context_))
      known_.other_allocations[*text] = frontend::location_of(call.getExprLoc(), context_.getSourceManager());
  }

  void note_release(const clang::CallExpr &call) {
    const clang::Expr *freed = call.getArg(0)->IgnoreParenCasts();
    if (const clang::Expr *array = freed->getType()->isArrayType() ? operand_of(freed, clang::UO_Deref) : nullptr)
      freed = array->IgnoreParenImpCasts();
    pointer *found = tracked(pointer_named(freed));
    const std::optional<span> whole = span_of(call.getSourceRange(), context_);
    const std::optional<span> name = span_of(freed->getSourceRange(), context_);
    if (found == nullptr || !whole || !name || name->end >= whole->end || freed->getType().isConstQualified() ||
        call.getBeginLoc().isMacroID() != freed->getExprLoc().isMacroID() ||
        context_.getSourceManager().isMacroBodyExpansion(call.getBeginLoc()))
      return;
    found->releases[*whole] = *name;
    mark(freed, use_kind::whole);
  }

  void note_swap(const clang::Expr *one, const clang::Expr *other) {
    if (tracked(pointer_named(one)) == nullptr || tracked(pointer_named(other)) == nullptr)
      return;
    for (const auto &[self, partner] : {std::pair(one, other), std::pair(other, one)}) {
      tracked(pointer_named(self))->partners.insert(key_of(*pointer_named(partner)));
      mark(self, use_kind::whole);
    }
  }

  void note_test(const clang::Expr *value) {
    if (pointer *found = tracked(pointer_named(value->IgnoreParenCasts())))
      found->is_tested = true;
  }

  /// The first mark counts, since a parent is visited before its children.
  void mark(const clang::Expr *name, use_kind how, std::optional<span> star = std::nullopt) {
    if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(name->IgnoreParens());
        choice != nullptr && choice->isGLValue() && how == use_kind::value)
      for (const clang::Expr *arm : {choice->getTrueExpr(), choice->getFalseExpr()})
        mark(arm, how);
    marks_.try_emplace(name->IgnoreParens(), pointer_use{how, std::move(star)});
  }

  void mark_array(const clang::Expr *array, use_kind how) {
    const clang::Expr *name = array->getType()->isArrayType() ? operand_of(array, clang::UO_Deref) : nullptr;
    if (name != nullptr && llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(name->IgnoreImpCasts()))
      if (std::optional<span> whole = span_of(array->getSourceRange(), context_))
        mark(name->IgnoreImpCasts(), how, whole);
  }

  /// False where a macro holds the brackets, and may be given any array.
  bool is_subscript_of(const span &bracket, const span &array) const {
    const token_list &tokens = parsed_.tokens(bracket.file);
    return bracket.file == array.file && tokens.opening(tokens.at(bracket.begin)) == tokens.at(array.end);
  }

  /// Whether the token is a whole argument of a macro that quotes or pastes.
  bool is_spelled_out(const span &name) const {
    const token_list &tokens = parsed_.tokens(name.file);
    std::size_t open = tokens.at(name.begin);
    while (open > 0 && tokens[open] != "(" && tokens[open] != ";")
      open = (tokens[open] == ")" ? tokens.opening(open).value_or(open) : open) - (open > 0 ? 1 : 0);
    clang::Preprocessor &preprocessor = unit_.getPreprocessor();
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(tokens[open - 1].text));
    return macro != nullptr && is_users(macro->getDefinitionLoc(), context_) &&
           llvm::any_of(macro->tokens(),
                        [](const clang::Token &each) { return each.isOneOf(clang::tok::hash, clang::tok::hashhash); });
  }

  bool note_use(const clang::Expr &named, clang::SourceLocation where) {
    const clang::DeclaratorDecl *declared = pointer_named(&named);
    pointer *found = tracked(declared);
    if (declared == nullptr || (found == nullptr && !where.isMacroID() && !llvm::isa<clang::FieldDecl>(declared)))
      return true;
    if (subscripted_.contains(&named))
      return true;
    if (found != nullptr && is_array_of_pointers(named.getType())) {
      found->obstacle = "its array is also used as a whole";
      return true;
    }
    const std::optional<span> first = spelling_of(where, context_);
    const std::optional<span> name = llvm::isa<clang::ArraySubscriptExpr>(named) ? end_of_name(named) : first;
    if (!name || !first || !parsed_.program.files.contains(name->file) ||
        (name != first && !is_subscript_of(*name, *first)) ||
        (found != nullptr && where.isMacroID() && is_spelled_out(*first))) {
      if (found != nullptr)
        found->obstacle = is_in_macro;
      return true;
    }
    const auto earlier = known_.uses.find(*name);
    if (in_pattern_) {
      if (found != nullptr && earlier == known_.uses.end())
        known_.uses[*name] = {.is_in_pattern = true, .pointers = {key_of(*declared)}};
      return true;
    }
    if (earlier != known_.uses.end() && earlier->second.is_in_pattern)
      known_.uses.erase(earlier);
    const auto marked = marks_.find(&named);
    if (found != nullptr && marked == marks_.end())
      found->obstacle = is_changed;
    const pointer_use use = marked == marks_.end() ? pointer_use{} : marked->second;
    pointer_use &known = known_.uses.try_emplace(*name, use).first->second;
    known.pointers.insert(key_of(*declared));
    if (known.how != use.how && found != nullptr && (known.how == use_kind::whole || use.how == use_kind::whole))
      found->obstacle = is_in_macro;
    else if (known.how != use.how)
      known.how = use_kind::value;
    return true;
  }

  const parsed_program &parsed_;
  clang::ASTUnit &unit_;
  const clang::ASTContext &context_;
  pointer_facts &known_;
  bool in_pattern_ = false;
  std::map<const clang::Expr *, pointer_use> marks_;
  std::set<const clang::CallExpr *> claimed_;
  std::set<const clang::Expr *> chained_;                                    ///< the `b` of `a = b = value`
  std::set<const clang::Expr *> subscripted_;                                ///< names of arrays of pointers
  std::map<clang::SourceLocation, clang::SourceLocation> first_declarators_; ///< by the start of their declaration
};

} // namespace

pointer_facts find_pointers(const parsed_program &parsed) {
  pointer_facts known;
  for (const auto &unit : parsed.all) {
    pointer_visitor visitor(parsed, *unit, known);
    walk_users_code(visitor, unit->getASTContext());
  }
  return known;
}

} // namespace sheath::rewrite::restricting
