// USM is allocated for a queue, and only the order of one queue can stand in for a buffer's dependencies. So each
// accessor is traced back, through calls, to the buffer that owns its memory and to the queue of its command.
#include "rewrite/restrict/buffers/operations.hpp"

#include <clang/Basic/SourceManager.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

using clang::ValueDecl;
using llvm::dyn_cast;
using llvm::dyn_cast_if_present;

/// The declaration that an expression leads to, through local references and copies.
const ValueDecl *origin_of(const clang::Expr *value) {
  for (llvm::SmallPtrSet<const clang::Expr *, 4> seen; seen.insert(value).second;) {
    const auto *copy = dyn_cast<clang::CXXConstructExpr>(bare(value));
    const auto *variable = dyn_cast_if_present<clang::VarDecl>(named_by(value));
    const clang::Expr *start = variable != nullptr && variable->isLocalVarDecl() ? variable->getInit() : nullptr;
    const auto *start_copy = start != nullptr ? dyn_cast<clang::CXXConstructExpr>(bare(start)) : nullptr;
    if (const clang::Expr *whole = whole_of(value))
      value = whole;
    else if (copy != nullptr && copy->getConstructor()->isCopyConstructor())
      value = copy->getArg(0);
    else if (start != nullptr && (whole_of(start) != nullptr ||
                                  ((variable->getType()->isReferenceType() && named_by(start) != nullptr) ||
                                   (start_copy != nullptr && start_copy->getConstructor()->isCopyConstructor() &&
                                    named_by(start_copy->getArg(0)) != nullptr))))
      value = start;
    else
      return named_by(value);
  }
  return nullptr;
}

const clang::FunctionDecl *function_with(const ValueDecl *parameter) {
  return llvm::isa<clang::ParmVarDecl>(parameter) ? dyn_cast<clang::FunctionDecl>(parameter->getDeclContext())
                                                  : nullptr;
}

class placer {
public:
  placer(const survey &found, families &all, bool is_closed) : found_(found), all_(all), is_closed_(is_closed) {}

  void run() {
    for (const command_use &each : found_.uses) {
      use_ = &each;
      trace(origin_of(each.buffer), origin_of(each.handler));
    }
    for (const auto &[family, buffer] : found_.for_owners)
      if (!found_.owners.contains(named_by(buffer)))
        block(family, buffer->getExprLoc(), "this is done through a reference, a copy or a part of it");
    for (const auto &[variable, each] : found_.owners)
      place(*variable, each);
    for (const auto &[queue, first] : hoisted_)
      hoist(*queue, *first.first, first.second);
  }

private:
  void block(member family, clang::SourceLocation where, const llvm::Twine &why) {
    all_.block(family, where, found_.context, why);
  }
  void lose() {
    block(use_->family, use_->handler->getExprLoc(), "this command's queue is not known where the buffer is made");
  }

  /// `handle` is a handler or a queue.
  void trace(const ValueDecl *buffer, const ValueDecl *handle) {
    if (buffer == nullptr || handle == nullptr || found_.is_unfollowed.contains(handle))
      return lose();
    if (!traced_.insert({buffer, handle}).second)
      return;
    const clang::FunctionDecl *of_handle = function_with(handle), *of_buffer = function_with(buffer);
    if (of_handle != nullptr && !of_handle->Encloses(buffer->getDeclContext()))
      trace_calls(*of_handle, buffer, handle);
    else if (of_buffer != nullptr)
      trace_calls(*of_buffer, buffer, handle);
    else if (found_.owners.contains(buffer) &&
             is_sycl(handle->getType().getNonReferenceType()->getAsCXXRecordDecl(), "queue"))
      queues_[buffer].insert(handle);
    else
      lose();
  }

  void trace_calls(const clang::FunctionDecl &function, const ValueDecl *buffer, const ValueDecl *handle) {
    const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
    const auto submissions = method != nullptr && function.getOverloadedOperator() == clang::OO_Call
                                 ? found_.queues_of.lookup(method->getParent())
                                 : std::vector<const clang::Expr *>();
    const std::vector<call_site> calls = found_.calls.lookup(function.getCanonicalDecl());
    const bool has_member = llvm::isa<clang::FieldDecl>(buffer) || llvm::isa<clang::FieldDecl>(handle);
    if ((calls.empty() && submissions.empty()) || found_.is_unfollowed.contains(function.getCanonicalDecl()) ||
        (method != nullptr &&
         (method->isVirtual() || (has_member && !submissions.empty() && !method->getParent()->isLambda()))) ||
        (function_with(handle) != &function && function.Encloses(handle->getDeclContext())))
      return lose();
    for (const clang::Expr *queue : submissions)
      trace(buffer, origin_of(queue));
    for (const call_site &call : calls) {
      const auto given = [&](const ValueDecl *inner) {
        return function_with(inner) == &function
                   ? origin_of(call.arguments[llvm::cast<clang::ParmVarDecl>(inner)->getFunctionScopeIndex()])
                   : inner;
      };
      if (has_member && !call.is_on_this)
        lose();
      trace(given(buffer), given(handle));
    }
  }

  bool is_before(const ValueDecl &one, const ValueDecl &other) const {
    return found_.context.getSourceManager().isBeforeInTranslationUnit(one.getLocation(), other.getLocation());
  }

  /// Whether the queue can be named where the buffer is made, if need be by moving it up.
  bool can_reach(const ValueDecl &buffer, const ValueDecl &queue, member family) {
    if (llvm::isa<clang::FieldDecl>(buffer))
      return is_before(queue, buffer) &&
             (queue.getDeclContext() == buffer.getDeclContext() || queue.getDeclContext()->isFileContext());
    if (llvm::isa<clang::FieldDecl>(queue) || is_before(queue, buffer))
      return true;
    const auto *variable = dyn_cast<clang::VarDecl>(&queue);
    const auto [block, index] = found_.homes.lookup(&queue);
    if (block == nullptr || block != found_.homes.lookup(&buffer).first ||
        !llvm::cast<clang::DeclStmt>(block->body_begin()[index])->isSingleDecl() || uses_locals(variable->getInit()))
      return false;
    const auto [first, is_new] = hoisted_.insert({&queue, {&buffer, family}});
    all_.join(family, first->second.second);
    return true;
  }

  static bool uses_locals(const clang::Stmt *code) {
    const auto *name = dyn_cast_if_present<clang::DeclRefExpr>(code);
    const auto *call = dyn_cast_if_present<clang::CallExpr>(code);
    const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return (name != nullptr && name->getDecl()->getDeclContext()->isFunctionOrMethod()) ||
           (callee != nullptr && is_users(callee->getLocation(), callee->getASTContext())) ||
           (code != nullptr && llvm::any_of(code->children(), uses_locals));
  }

  void hoist(const ValueDecl &queue, const ValueDecl &buffer, member family) {
    const auto statement = [&](const ValueDecl &declared) {
      const auto [block, index] = found_.homes.lookup(&declared);
      return span_of(block->body_begin()[index]->getSourceRange(), found_.context);
    };
    const std::optional<span> moved = statement(queue), before = statement(buffer);
    if (!moved || !before || moved->file != before->file)
      return block(family, queue.getLocation(), "a macro declares its queue after it");
    const clang::SourceManager &sources = found_.context.getSourceManager();
    const llvm::StringRef text = sources.getBufferData(sources.getFileID(sources.getFileLoc(queue.getLocation())));
    all_.add(family, {*moved, {}, reason});
    all_.add(family, {before->front(),
                      {text.slice(moved->begin, moved->end).str() + "\n" + indentation_at(text, before->begin)},
                      reason});
  }

  void place(const ValueDecl &buffer, const owner &each) {
    auto queues = queues_.lookup(&buffer);
    if (all_.has(each.family, is_swapped))
      for (const auto &[other, known] : found_.owners)
        if (all_.are_kin(each.family, known.family))
          queues.insert_range(queues_.lookup(other));
    const std::optional<span> brackets = written_span(each.made->getParenOrBraceRange(), found_.context);
    const auto leave = [&](const llvm::Twine &why) { block(each.family, buffer.getLocation(), why); };
    if (queues.size() != 1)
      return leave(queues.empty() ? "no command uses it"
                                  : "it is used on several queues, which only a buffer keeps in order");
    const ValueDecl &queue = *queues.front();
    if (!is_closed_ && (llvm::isa<clang::ParmVarDecl, clang::FieldDecl>(queue) || queue.isExternallyVisible()))
      return leave("its queue may come from outside the input, and need not be in order");
    if (!is_closed_ && all_.has(each.family, is_exported))
      return leave("code outside the input may pass or use one of its kind");
    if (!can_reach(buffer, queue, each.family))
      return leave("it is made before its queue '" + queue.getName() + "'");
    if (!brackets)
      return leave("its arguments are not written in brackets");
    if (all_.has(each.family, is_swapped | has_parts))
      return leave("it is swapped, and also has copies or parts");
    if (all_.has(each.family, has_gaps | is_walked))
      return leave("a ranged accessor of several dimensions is iterated, copied or filled");
    const bool is_shared = all_.has(each.family, is_used_by_host);
    const span inside{brackets->file, brackets->begin + 1, brackets->end - 1};
    // A constructor's parameter may have the name of the member.
    const std::string name = (llvm::isa<clang::FieldDecl>(queue) ? "this->" : "") + queue.getNameAsString();
    all_.add(each.family, {inside, {name + ", ", inside, is_shared ? ", sycl::usm::alloc::shared" : ""}, reason});
  }

  const survey &found_;
  families &all_;
  bool is_closed_;
  const command_use *use_ = nullptr;
  llvm::DenseSet<std::pair<const ValueDecl *, const ValueDecl *>> traced_;
  llvm::DenseMap<const ValueDecl *, llvm::SmallSetVector<const ValueDecl *, 2>> queues_;
  llvm::MapVector<const ValueDecl *, std::pair<const ValueDecl *, member>>
      hoisted_; ///< above the first of their buffers
};

} // namespace

void place_owners(const survey &found, families &all, bool is_closed) { placer(found, all, is_closed).run(); }

} // namespace sheath::rewrite::restricting::buffers
