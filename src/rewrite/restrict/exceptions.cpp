// No exceptions: a failure reaches the fault handler, or the user's own check.
#include "host/syntax.hpp"
#include "rewrite/restrict/steps.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::rewrite::restricting {
namespace {

constexpr const char *reason = "no exceptions: a failure reaches the fault handler";
constexpr llvm::StringLiteral rule = "restrict.exception";

const clang::Stmt &bare(const clang::Stmt *code) {
  const auto *value = llvm::dyn_cast<clang::Expr>(code);
  return value == nullptr ? *code : *value->IgnoreImplicit();
}

bool ends_program(const clang::Stmt &code, const clang::FunctionDecl *function) {
  if (llvm::isa<clang::ReturnStmt>(code))
    return function != nullptr && function->isMain();
  return llvm::isa<clang::CXXThrowExpr>(code) ||
         llvm::is_contained({"exit", "abort", "terminate", "_Exit", "quick_exit"}, host::callee_name(code));
}

/// Whether a statement that ends the program says that all went well.
bool reports_success(const clang::Stmt &end, const clang::ASTContext &context) {
  const auto *result = llvm::dyn_cast<clang::ReturnStmt>(&end);
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&end);
  const clang::Expr *status = result != nullptr                            ? result->getRetValue()
                              : call != nullptr && call->getNumArgs() == 1 ? call->getArg(0)
                                                                           : nullptr;
  bool is_failure = true;
  return status != nullptr && !status->isValueDependent() && status->EvaluateAsBooleanCondition(is_failure, context) &&
         !is_failure;
}

/// Whether code, or a function of its file that it calls, has the standard library test its input by throwing.
bool may_reject_input(const clang::Stmt *code, llvm::DenseSet<const clang::FunctionDecl *> &seen) {
  return host::contains(code, [&](const clang::Stmt &node) {
    const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
    const auto *made = llvm::dyn_cast<clang::CXXConstructExpr>(&node);
    const clang::FunctionDecl *callee = call != nullptr   ? call->getDirectCallee()
                                        : made != nullptr ? made->getConstructor()
                                                          : nullptr;
    if (callee == nullptr || !seen.insert(callee).second)
      return false;
    const llvm::StringRef name = host::name_in("std", callee);
    return llvm::is_contained({"stoi", "stol", "stoll", "stoul", "stoull", "stof", "stod", "stold", "at", "substr",
                               "value", "exceptions"},
                              name) ||
           (is_users(callee->getLocation(), callee->getASTContext()) && may_reject_input(callee->getBody(), seen));
  });
}

bool prints(const clang::Stmt &code) {
  const auto *call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&code);
  const auto *dependent = llvm::dyn_cast<clang::BinaryOperator>(&code);
  return (call != nullptr && call->getOperator() == clang::OO_LessLess) ||
         (dependent != nullptr && dependent->getOpcode() == clang::BO_Shl) ||
         llvm::is_contained({"printf", "fprintf", "puts", "fputs", "perror", "fflush"}, host::callee_name(code));
}

bool calls_sycl(const clang::Stmt *code) {
  return host::contains(code, [](const clang::Stmt &node) {
    const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
    const clang::FunctionDecl *callee = call == nullptr ? nullptr : call->getDirectCallee();
    return callee != nullptr &&
           (host::library_of(*callee) == "sycl" || host::plain_name(callee) == "rethrow_exception" ||
            is_users(callee->getLocation(), callee->getASTContext()));
  });
}

class exception_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  exception_visitor(const clang::ASTContext &context, bool program_throws, changes &all)
      : context_(context), program_throws_(program_throws), all_(all) {}

  bool TraverseDecl(clang::Decl *declared) override {
    const auto *function = llvm::dyn_cast_if_present<clang::FunctionDecl>(declared);
    const llvm::SaveAndRestore outer(function_, function == nullptr ? function_ : function);
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declared);
  }

  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override {
    const llvm::SaveAndRestore<const clang::FunctionDecl *> outer(function_, lambda->getCallOperator());
    return clang::DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }

  bool TraverseCXXTryStmt(clang::CXXTryStmt *attempt) override {
    for (unsigned i = 0; i < attempt->getNumHandlers(); ++i)
      if (recovers(*attempt->getHandler(i), *attempt))
        refuse(
            attempt->getHandler(i)->getCatchLoc(),
            "this handler recovers, which the fault handler cannot; test for the condition, or return an error code");
    const std::optional<span> word = spelling_of(attempt->getTryLoc(), context_);
    const std::optional<span> brace = spelling_of(attempt->getTryBlock()->getLBracLoc(), context_);
    const std::optional<span> handlers =
        written_span({attempt->getTryBlock()->getRBracLoc(), attempt->getEndLoc()}, context_);
    if (word && brace && handlers && word->file == brace->file && word->end <= brace->begin &&
        brace->end <= handlers->begin) {
      all_.edits.push_back({{word->file, word->begin, brace->end}, {"{"}, reason});
      all_.edits.push_back({*handlers, {"}"}, reason});
    } else {
      refuse(attempt->getTryLoc(), "macros hold parts of this try block; write it out");
    }
    return TraverseStmt(attempt->getTryBlock());
  }

  bool VisitCXXThrowExpr(clang::CXXThrowExpr *thrown) override {
    const std::optional<span> whole = written_span(thrown->getSourceRange(), context_);
    const std::optional<span> value =
        thrown->getSubExpr() == nullptr ? std::nullopt : written_span(thrown->getSubExpr()->getSourceRange(), context_);
    if (whole && value && whole->file == value->file && whole->begin < value->begin && value->end <= whole->end)
      all_.edits.push_back({*whole, {"sheath::fail_with(", *value, ")"}, reason});
    else if (const std::optional<std::pair<span, span>> parts = spelled_on_one_line(*thrown))
      all_.edits.push_back({parts->first, {"sheath::fail_with(", parts->second, ")"}, reason});
    else
      refuse(thrown->getThrowLoc(), "this throw cannot be rewritten; call sheath::fail with a message instead");
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    if (host::callee_name(*call) == "rethrow_exception")
      if (const std::optional<span> whole = written_span(call->getSourceRange(), context_))
        all_.edits.push_back({*whole, {"sheath::fail(\"a command failed on the device\")"}, reason});
    return true;
  }

  bool VisitMemberExpr(clang::MemberExpr *member) override {
    if (is_sycl(member->getMemberDecl(), "wait_and_throw"))
      if (const std::optional<span> name = spelling_of(member->getMemberLoc(), context_))
        all_.edits.push_back({*name, {"wait"}, reason});
    return true;
  }

private:
  /// A throw and its operand in a macro that is used within another's arguments, where each token has its own expansion.
  std::optional<std::pair<span, span>> spelled_on_one_line(const clang::CXXThrowExpr &thrown) const {
    const std::optional<span> word = spelling_of(thrown.getThrowLoc(), context_);
    const std::optional<span> last = spelling_of(thrown.getEndLoc(), context_);
    const clang::SourceManager &sources = context_.getSourceManager();
    if (!word || !last || word->file != last->file || last->begin <= word->end ||
        sources.getSpellingLineNumber(thrown.getThrowLoc()) != sources.getSpellingLineNumber(thrown.getEndLoc()))
      return std::nullopt;
    return std::pair(span{word->file, word->begin, last->end}, span{word->file, word->end, last->end});
  }

  /// Whether the program goes on in a way of its own. Merely reporting a failure of SYCL's is no recovery.
  bool recovers(const clang::CXXCatchStmt &handler, const clang::CXXTryStmt &attempt) const {
    const clang::QualType caught = handler.getCaughtType();
    const bool only_sycls =
        !caught.isNull() && is_sycl(caught.getNonReferenceType()->getAsCXXRecordDecl(), "exception");
    llvm::DenseSet<const clang::FunctionDecl *> seen;
    const bool catches_own = !only_sycls && (program_throws_ || may_reject_input(attempt.getTryBlock(), seen));
    const auto goes_on = [&](const clang::Stmt &node) {
      return llvm::isa<clang::ContinueStmt, clang::BreakStmt, clang::GotoStmt, clang::ReturnStmt>(node) &&
             !ends_program(node, function_);
    };
    bool only_reports = !handler.getHandlerBlock()->children().empty(), may_go_on = false;
    for (const clang::Stmt *each : handler.getHandlerBlock()->children()) {
      if (ends_program(bare(each), function_))
        return may_go_on || (catches_own && reports_success(bare(each), context_));
      may_go_on |= host::contains(each, goes_on);
      only_reports &= prints(bare(each)) ||
                      (llvm::isa<clang::ReturnStmt>(each) && each != *handler.getHandlerBlock()->child_begin());
    }
    return !only_reports || catches_own || !(only_sycls || calls_sycl(attempt.getTryBlock()));
  }

  void refuse(clang::SourceLocation where, const char *message) {
    all_.findings.push_back(finding_at(where, context_, rule, report::severity::refused, message));
  }

  const clang::ASTContext &context_;
  bool program_throws_;
  changes &all_;
  const clang::FunctionDecl *function_ = nullptr;
};

/// `SHEATH_TRY(command)` becomes `(command, sheath::success)`, in macro definitions too.
void remove_attempts(const std::string &path, const token_list &tokens, changes &all) {
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (const auto close =
            tokens.matches(i, "SHEATH_TRY (") && tokens[i - 1] != "define" ? tokens.closing(i + 1) : std::nullopt)
      all.edits.push_back({{path, tokens[i].begin, tokens[*close].end()},
                           {span{path, tokens[i + 1].begin, tokens[*close].begin}, ", sheath::success)"},
                           reason});
}

} // namespace

void remove_exceptions(const parsed_program &parsed, changes &all) {
  for (const auto &[path, each] : parsed.program.files)
    remove_attempts(path, parsed.tokens(path), all);
  for (const auto &unit : parsed.all) {
    exception_visitor visitor(unit->getASTContext(), parsed.mentions("throw"), all);
    walk_users_code(visitor, unit->getASTContext());
  }
}

} // namespace sheath::rewrite::restricting
