// What a kernel may not contain (SYCL 2020, section 5.4). The search follows calls in the IR, so it sees just the code
// that a kernel can reach, and looks at the syntax tree for what leaves no trace there.
#include "frontend/sycl/sycl.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/sycl/linkage.hpp"
#include "ir/location.hpp"
#include "ir/maths.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace sheath::frontend {
namespace {

struct problem {
  llvm::StringRef rule;
  llvm::StringRef message;
};

constexpr problem exceptions{"kernel.exception",
                             "a kernel cannot throw or catch exceptions; report the failure in memory"};
constexpr problem allocation{"kernel.allocation",
                             "a kernel cannot allocate or free memory; allocate on the host and pass a pointer"};
constexpr problem type_information{"kernel.rtti", "a kernel cannot use typeid or dynamic_cast; store a tag instead"};
constexpr problem virtual_call{"kernel.indirect-call",
                               "a kernel cannot call a virtual function; make the type a template parameter"};
constexpr problem indirect_call{"kernel.indirect-call",
                                "a kernel cannot call through a function pointer; use a lambda or a function object"};
constexpr problem long_double{"kernel.long-double", "a kernel cannot use long double; use double"};
constexpr problem assembly{"kernel.assembly", "a kernel cannot contain inline assembly, since it runs on every device"};
constexpr problem variable_array{"kernel.allocation",
                                 "a kernel cannot have an array of variable length; give it a constant size"};

/// Library functions that get a better message than "not defined". A name with `_` or a space stands for all that start so.
constexpr std::pair<llvm::StringRef, problem> library_problems[] = {{"operator new", allocation},
                                                                    {"operator delete", allocation},
                                                                    {"malloc", allocation},
                                                                    {"calloc", allocation},
                                                                    {"realloc", allocation},
                                                                    {"free", allocation},
                                                                    {"std::__throw_", exceptions},
                                                                    {"__cxa_throw", exceptions},
                                                                    {"__cxa_rethrow", exceptions},
                                                                    {"__cxa_allocate_", exceptions},
                                                                    {"__dynamic_cast", type_information}};

/// Finds the first forbidden construct in the body of one function.
struct body_search : clang::ConstDynamicRecursiveASTVisitor {
  const problem *found = nullptr;
  clang::SourceLocation where;

  bool stop(const problem &what, clang::SourceLocation place) {
    found = &what;
    where = place;
    return false;
  }

  // These are functions of their own, or never run.
  bool TraverseLambdaExpr(const clang::LambdaExpr *) override { return true; }
  bool TraverseCXXRecordDecl(const clang::CXXRecordDecl *) override { return true; }
  bool TraverseConstantExpr(const clang::ConstantExpr *) override { return true; }
  bool TraverseStaticAssertDecl(const clang::StaticAssertDecl *) override { return true; }
  bool TraverseDecltypeTypeLoc(clang::DecltypeTypeLoc, bool) override { return true; }
  bool TraverseVarDecl(const clang::VarDecl *variable) override {
    return (variable->isConstexpr() && !is_long_double(variable->getType())) ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseVarDecl(variable);
  }

  bool VisitCXXTryStmt(const clang::CXXTryStmt *statement) override {
    return stop(exceptions, statement->getBeginLoc());
  }
  bool VisitCXXTypeidExpr(const clang::CXXTypeidExpr *expression) override {
    return stop(type_information, expression->getExprLoc());
  }
  bool VisitCXXMemberCallExpr(const clang::CXXMemberCallExpr *call) override {
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParens());
    const bool is_virtual = member != nullptr && !member->hasQualifier() && call->getMethodDecl()->isVirtual();
    return !is_virtual || stop(virtual_call, call->getExprLoc());
  }
  bool VisitVarDecl(const clang::VarDecl *variable) override {
    return !is_long_double(variable->getType()) || stop(long_double, variable->getLocation());
  }
  bool VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr *size) override {
    return !is_long_double(size->getTypeOfArgument()) || stop(long_double, size->getExprLoc());
  }
  /// A literal that is converted at once, like `float(1.0L)`, is harmless.
  bool VisitExpr(const clang::Expr *expression) override {
    return expression->getType().isNull() || !is_long_double(expression->getType()) ||
           llvm::isa<clang::FloatingLiteral, clang::ParenExpr, clang::UnaryOperator>(expression) ||
           stop(long_double, expression->getExprLoc());
  }

  static bool is_long_double(clang::QualType type) {
    return type->getPointeeOrArrayElementType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  }
};

/// The blocks that run when nothing is thrown.
llvm::SetVector<const llvm::BasicBlock *> normal_blocks(const llvm::Function &function) {
  llvm::SetVector<const llvm::BasicBlock *> blocks;
  blocks.insert(&function.getEntryBlock());
  for (std::size_t i = 0; i < blocks.size(); ++i)
    for (const llvm::BasicBlock *next : llvm::successors(blocks[i]))
      if (!next->isEHPad())
        blocks.insert(next);
  return blocks;
}

class call_search {
public:
  explicit call_search(const device_unit &unit) : unit_(unit) {}

  std::vector<report::finding> refusals;

  void search(const llvm::Function &function) {
    if (!seen_.insert(&function).second)
      return;
    const auto *declaration =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(unit_.generator.GetDeclForMangledName(function.getName()));
    const clang::SourceManager &sources = unit_.syntax.getSourceManager();
    stack_.push_back({&function, declaration != nullptr && !sources.isInSystemHeader(declaration->getLocation())});

    if (body_search body; declaration != nullptr && !body.TraverseStmt(declaration->getBody())) {
      stack_.back().at = location_of(body.where, sources);
      refuse(*body.found);
    }
    for (const llvm::BasicBlock *block : normal_blocks(function))
      for (const llvm::Instruction &instruction : *block)
        check(instruction);
    stack_.pop_back();
  }

private:
  struct frame {
    const llvm::Function *function;
    bool is_users;
    report::location at{};
  };

  void check(const llvm::Instruction &instruction) {
    if (instruction.getDebugLoc())
      stack_.back().at = ir::location_of(instruction.getDebugLoc());
    if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction); variable && !variable->isStaticAlloca())
      refuse(variable_array);
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    for (const llvm::Value *operand : call != nullptr ? call->args() : instruction.operands())
      check_constant(operand);
    if (call != nullptr)
      check_call(*call);
  }

  void check_constant(const llvm::Value *value) {
    if (const auto *function = llvm::dyn_cast<llvm::Function>(value))
      return refuse(indirect_call.rule, "a kernel cannot take the address of '" + llvm::demangle(function->getName()) +
                                            "'; use a lambda or a function object");
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
    if (variable != nullptr && variable->getName().starts_with("_ZTV"))
      return refuse(virtual_call.rule, "a kernel cannot make an object that has virtual functions or bases");
    if (variable != nullptr && (!variable->isConstant() || variable->isDeclaration()))
      return refuse("kernel.global", "a kernel cannot use '" + llvm::demangle(variable->getName()) +
                                         "', a global or static variable that is not a constant known in this file; "
                                         "pass its value or a USM pointer");
    if (const auto *constant = llvm::dyn_cast<llvm::Constant>(value); constant && open_.insert(constant).second) {
      for (const llvm::Value *part : constant->operands())
        check_constant(part);
      open_.erase(constant);
    }
  }

  void check_call(const llvm::CallBase &call) {
    const auto *callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    if (callee == nullptr)
      return refuse(call.isInlineAsm() ? assembly : indirect_call);
    const llvm::StringRef symbol = callee->getName();
    if ((callee->isIntrinsic() && !callee->isTargetIntrinsic()) || symbol.starts_with("__sheath_") ||
        (callee->isDeclaration() && (ir::is_library_function(symbol) || crosses_files(*callee, unit_))))
      return;
    const auto name = [&] { return llvm::demangle(symbol); };
    if (callee->isDeclaration()) {
      for (const auto &[start, what] : library_problems)
        if (name() == start || (start.find_first_of("_ ") != start.npos && name().starts_with(start)))
          return refuse(what);
      return refuse("kernel.undefined",
                    "a kernel cannot call '" + name() +
                        "', which is not defined in this file; define it in a header, or declare it SYCL_EXTERNAL");
    }
    if (callee->isVarArg())
      return refuse("kernel.variadic", "a kernel cannot call the variadic function '" + name() + "'; use a template");
    if (llvm::any_of(stack_, [&](const frame &caller) { return caller.function == callee; }))
      return refuse("kernel.recursion", "a kernel cannot call '" + name() + "' recursively; use a loop");
    search(*callee);
  }

  void refuse(const problem &what) { refuse(what.rule, what.message.str()); }

  /// Reports at the innermost line of the user's own, once for each line, with the calls that lead there.
  void refuse(llvm::StringRef rule, std::string message) {
    report::finding found{.rule = rule.str(), .message = std::move(message)};
    for (const frame &each : llvm::reverse(stack_)) {
      if (each.is_users && found.where.line == 0)
        found.where = each.at;
      else if (each.is_users)
        found.related.push_back({each.at, "called from here"});
    }
    if (found.where.line == 0)
      found.where = stack_.back().at;
    const auto same_line = [&](const report::finding &other) {
      return other.where.file == found.where.file && other.where.line == found.where.line;
    };
    if (llvm::none_of(refusals, same_line))
      refusals.push_back(std::move(found));
  }

  const device_unit &unit_;
  std::vector<frame> stack_;
  llvm::SmallPtrSet<const llvm::Function *, 32> seen_;
  llvm::SmallPtrSet<const llvm::Constant *, 8> open_; ///< constants can refer to themselves
};

} // namespace

llvm::Error check_sycl_restrictions(const device_unit &unit) {
  call_search calls(unit);
  for (const clang::SYCLKernelInfo *entry : sycl_entry_points(unit))
    calls.search(*unit.module.getFunction(entry->GetKernelName()));
  for (const llvm::Function &function : unit.module)
    if (!function.isDeclaration() && crosses_files(function, unit))
      calls.search(function);
  return calls.refusals.empty() ? llvm::Error::success() : report::failure(std::move(calls.refusals));
}

} // namespace sheath::frontend
