#include "frontend/annotations.hpp"

#include "frontend/lowering.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <deque>
#include <map>

namespace sheath::frontend {
namespace {

bool is_condition(llvm::StringRef name) { return name == "__requires" || name == "__assume"; }

/// The conditions in one function as the user wrote them. Those from one use of a macro share a place.
class condition_texts : clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit condition_texts(const clang::FunctionDecl &function) : syntax_(function.getASTContext()) {
    TraverseStmt(function.getBody());
  }

  std::string take(const llvm::DebugLoc &place) {
    if (!place)
      return {};
    std::deque<std::string> &texts = by_place_[{place.getLine(), place.getCol()}];
    if (texts.empty())
      return {};
    std::string text = std::move(texts.front());
    texts.pop_front();
    return text;
  }

private:
  bool VisitCallExpr(const clang::CallExpr *call) override {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr || !is_condition(callee->getName()) ||
        call->getNumArgs() != 1)
      return true;
    const clang::SourceManager &sources = syntax_.getSourceManager();
    const clang::Expr &condition = *call->getArg(0);
    std::string text = clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(condition.getSourceRange()),
                                                   sources, syntax_.getLangOpts())
                           .str();
    if (text.empty()) {
      llvm::raw_string_ostream out(text);
      condition.printPretty(out, nullptr, syntax_.getPrintingPolicy());
    }
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words);
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(call->getExprLoc()));
    by_place_[{place.getLine(), place.getColumn()}].push_back(llvm::join(words, " "));
    return true;
  }

  const clang::ASTContext &syntax_;
  std::map<std::pair<unsigned, unsigned>, std::deque<std::string>> by_place_;
};

/// A helper's precondition is a claim about its callers, which no proof may rely on.
bool may_have_precondition(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() || function.hasAttr<clang::DeviceKernelAttr>() ||
         (function.getLangOpts().SYCLIsDevice && function.getOverloadedOperator() == clang::OO_Call);
}

void lower_in(llvm::Function &function, const clang::FunctionDecl &written) {
  condition_texts texts(written);
  lower_calls(function, [&](call_site &site) -> llvm::Value * {
    if (site.call.arg_size() != 1 || !site.argument(0)->getType()->isIntOrPtrTy())
      return nullptr;
    if (site.name == "__other_int" && site.type()->isIntegerTy(32) && site.argument(0)->getType()->isIntegerTy())
      return site.builtin(ir::builtin::other, site.CreateIntCast(site.argument(0), site.type(),
                                                                 site.call.paramHasAttr(0, llvm::Attribute::SExt)));
    if (!is_condition(site.name))
      return nullptr;
    const bool is_assumption = site.name == "__assume";
    if (!is_assumption && !may_have_precondition(written))
      return site.getTrue();
    llvm::Value *holds = site.argument(0);
    while (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(holds))
      holds = llvm::cast<llvm::Instruction>(holds)->getOperand(0);
    llvm::CallInst *call =
        ir::call(site, is_assumption ? ir::builtin::assumption : ir::builtin::precondition, site.truth(holds));
    ir::set_text(*call, texts.take(site.call.getDebugLoc()));
    return call;
  });
}

} // namespace

void lower_annotations(const device_unit &unit) {
  llvm::SmallSetVector<llvm::Function *, 8> annotated;
  for (llvm::Function &callee : unit.module) {
    const llvm::StringRef name = callee.getName();
    if (name.contains("__requires") || name.contains("__assume") || name.contains("__other_int"))
      for (llvm::User *user : callee.users())
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
          annotated.insert(call->getFunction());
  }
  for (llvm::Function *function : annotated)
    if (const clang::FunctionDecl *written = unit.declaration_of(*function))
      lower_in(*function, *written);
}

} // namespace sheath::frontend
