#include "rewrite/fuse/launch.hpp"

#include "rewrite/contracts.hpp"

namespace sheath::rewrite::fuse {
namespace {

using llvm::dyn_cast;

constexpr const char *in_macro = "a macro holds part of it";

/// `code` as a call of a method of SYCL's class `owner`, or null.
const clang::CXXMemberCallExpr *call_on(const clang::Stmt *code, llvm::StringRef owner) {
  const auto *expression = llvm::dyn_cast_or_null<clang::Expr>(code);
  const auto *call = expression != nullptr ? dyn_cast<clang::CXXMemberCallExpr>(expression->IgnoreImplicit()) : nullptr;
  return call != nullptr && call->getMethodDecl() != nullptr && is_class(call->getObjectType(), "sycl", owner)
             ? call
             : nullptr;
}

llvm::StringRef method_of(const clang::CXXMemberCallExpr *call) {
  return call != nullptr ? host::plain_name(call->getMethodDecl()) : "";
}

const clang::LambdaExpr *last_argument_as_lambda(const clang::CallExpr &call) {
  const auto *lambda = dyn_cast<clang::LambdaExpr>(call.getArg(call.getNumArgs() - 1)->IgnoreImplicit());
  return lambda != nullptr && lambda->getBeginLoc().isFileID() && lambda->getEndLoc().isFileID() ? lambda : nullptr;
}

class reader {
public:
  reader(knowledge &known, launch &found) : known_(known), found_(found), context_(*found.context) {}

  obstacle read() {
    const clang::Stmt *code = found_.statement;
    if (const auto *wait = call_on(code, "event"); method_of(wait) == "wait") {
      found_.waits = true;
      code = wait->getImplicitObjectArgument();
    }
    const clang::CXXMemberCallExpr *outer = call_on(code, "queue");
    if (outer == nullptr)
      return "its statement does more than launch";
    const auto *member = dyn_cast<clang::MemberExpr>(outer->getCallee());
    const std::optional<span> text = span_of(outer->getSourceRange(), context_);
    if (member == nullptr || !text || !member->getMemberLoc().isFileID() || !outer->getEndLoc().isFileID())
      return in_macro;
    found_.text = *text;
    found_.queue = {text->file, text->begin, offset_of(member->getMemberLoc())};
    const token_list &tokens = known_.program.tokens(text->file);
    if (!tokens.matches(tokens.at(text->end), found_.waits ? ". wait ( ) ;" : ";"))
      return in_macro;
    evaluate(outer->getImplicitObjectArgument(), found_.queue);

    const clang::CXXMemberCallExpr *call = method_of(outer) == "submit" ? read_group(*outer) : outer;
    if (call == nullptr)
      return "its command group does more than declare local accessors and launch";
    if (obstacle why = read_call(*call))
      return why;
    if (has_contract())
      return "it has a contract, which speaks of a launch of its own";
    if (!found_.on_host.is_pure())
      return "working out its arguments has effects of its own";
    return std::nullopt;
  }

private:
  /// In the statement, or in a function that its kernel calls.
  bool has_contract() const {
    const auto is_in = [&](const std::optional<span> &text) {
      return text && known_.program.files().files.contains(text->file) &&
             is_annotated(known_.program.tokens(text->file), *text);
    };
    llvm::SetVector<const clang::FunctionDecl *> called;
    called.insert(found_.kernel->getCallOperator());
    for (std::size_t next = 0; next < called.size(); ++next)
      for_each_node(called[next]->getBody(), [&](const clang::Stmt &node) {
        const auto *call = dyn_cast<clang::CallExpr>(&node);
        const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee != nullptr && is_users(callee->getLocation(), context_))
          called.insert(callee);
      });
    return is_in(found_.text) || llvm::any_of(called, [&](const clang::FunctionDecl *each) {
             const clang::FunctionDecl *pattern = each->getTemplateInstantiationPattern();
             return llvm::any_of((pattern != nullptr ? pattern : each)->redecls(), [&](const clang::FunctionDecl *one) {
               return is_in(span_of(one->getSourceRange(), context_));
             });
           });
  }

  unsigned offset_of(clang::SourceLocation place) const { return context_.getSourceManager().getFileOffset(place); }

  /// Adds the plain names in `text`, but for those that begin at the offsets in `except`.
  void add_names(const span &text, std::set<std::string> &names, const llvm::DenseSet<unsigned> &except = {}) {
    llvm::StringRef before;
    for (const token &each : known_.tokens(text)) {
      if (each.is_word && before != "." && before != "->" && before != "::" && !except.contains(each.begin))
        names.insert(each.text.str());
      before = each.text;
    }
  }

  /// Notes an expression that the host evaluates for the launch.
  void evaluate(const clang::Expr *code, const span &text) {
    found_.on_host.add(code);
    add_names(text, found_.host_names);
    for (const clang::DeclRefExpr *each : references_in(code)) {
      found_.host_names.insert(each->getDecl()->getNameAsString());
      found_.on_host.is_opaque |= group_ != nullptr && each->getDecl()->getDeclContext() == group_;
    }
  }

  bool read_accessor(const clang::Stmt &statement) {
    const auto *declaration = dyn_cast<clang::DeclStmt>(&statement);
    const auto *variable =
        declaration && declaration->isSingleDecl() ? dyn_cast<clang::VarDecl>(declaration->getSingleDecl()) : nullptr;
    if (variable == nullptr || !variable->hasInit() || !is_class(variable->getType(), "sycl", "local_accessor"))
      return false;
    const auto *made = dyn_cast<clang::CXXConstructExpr>(variable->getInit()->IgnoreImplicit());
    const std::optional<span> text = span_of(declaration->getSourceRange(), context_);
    if (made == nullptr || made->getNumArgs() < 2 || !text || !variable->getLocation().isFileID())
      return false;
    const auto *handler = dyn_cast<clang::DeclRefExpr>(made->getArg(1)->IgnoreImplicit());
    if (handler == nullptr || !handler->getLocation().isFileID())
      return false;
    const accessor found{variable, *text, *spelling_of(variable->getLocation(), context_),
                         *spelling_of(handler->getLocation(), context_)};
    add_names(*text, found_.host_names, {found.name.begin, found.handler.begin});
    evaluate(made->getArg(0), text->front());
    found_.accessors.push_back(found);
    return true;
  }

  /// The launch in a command group, or null.
  const clang::CXXMemberCallExpr *read_group(const clang::CXXMemberCallExpr &submit) {
    const clang::LambdaExpr *group = submit.getNumArgs() == 1 ? last_argument_as_lambda(submit) : nullptr;
    if (group == nullptr || group->getCaptureDefault() != clang::LCD_ByRef || !group->explicit_captures().empty() ||
        group->getCompoundStmtBody()->body_empty())
      return nullptr;
    group_ = group->getCallOperator();
    for (const clang::Stmt *each : llvm::drop_end(group->getCompoundStmtBody()->body()))
      if (!read_accessor(*each))
        return nullptr;
    const clang::CXXMemberCallExpr *call = call_on(group->getCompoundStmtBody()->body_back(), "handler");
    return call != nullptr && llvm::isa<clang::DeclRefExpr>(call->getImplicitObjectArgument()) ? call : nullptr;
  }

  obstacle read_call(const clang::CXXMemberCallExpr &call) {
    found_.method = method_of(&call);
    const bool has_geometry = found_.method == "parallel_for";
    if ((!has_geometry && found_.method != "single_task") || call.getNumArgs() != (has_geometry ? 2 : 1))
      return "it has dependences or reductions";
    found_.kernel = last_argument_as_lambda(call);
    if (found_.kernel == nullptr)
      return "its kernel is not a lambda that is written out there";
    const std::optional<span> geometry =
        has_geometry ? span_of(call.getArg(0)->getSourceRange(), context_) : found_.text.front();
    if (!geometry)
      return in_macro;
    found_.geometry = *geometry;
    if (has_geometry)
      evaluate(call.getArg(0), *geometry);

    const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee());
    if (member != nullptr && member->getNumTemplateArgs() > 0)
      if (const clang::TypeSourceInfo *name = member->getTemplateArgs()->getTypeSourceInfo())
        found_.name = host::plain_name(name->getType()->getAsCXXRecordDecl());
    if (obstacle why = read_signature())
      return why;
    return read_captures();
  }

  obstacle read_signature() {
    const clang::LambdaExpr &kernel = *found_.kernel;
    const std::optional<span> body = span_of(kernel.getBody()->getSourceRange(), context_);
    if (!body || !kernel.getBody()->getBeginLoc().isFileID() || !kernel.getIntroducerRange().getEnd().isFileID())
      return in_macro;
    found_.body = *body;
    const token_list &tokens = known_.program.tokens(body->file);
    const std::size_t open = tokens.at(offset_of(kernel.getIntroducerRange().getEnd())) + 1;
    const std::size_t close = tokens[open] == "(" ? tokens.closing(open).value_or(open) : open - 1;
    const std::size_t brace = tokens.at(body->begin);
    const auto between = [&](std::size_t left, std::size_t right) {
      return left + 1 < right ? span{body->file, tokens[left + 1].begin, tokens[right - 1].end()} : body->front();
    };
    found_.parameter = between(open, close);
    found_.attributes = between(close, brace);
    const llvm::ArrayRef<clang::ParmVarDecl *> parameters = kernel.getCallOperator()->parameters();
    const bool only_attributes = close + 1 == brace || (tokens[close + 1] == "[" && tokens[brace - 1] == "]");
    if (!only_attributes || parameters.size() > 1 || kernel.isMutable())
      return "its lambda has more than one parameter, or specifiers other than attributes";
    if (!parameters.empty())
      found_.parameter_name = parameters.front()->getName();
    return std::nullopt;
  }

  obstacle read_captures() {
    const clang::LambdaExpr &kernel = *found_.kernel;
    for (const auto [written, field] : llvm::zip(kernel.captures(), kernel.getLambdaClass()->fields())) {
      const auto *variable = written.capturesVariable() ? dyn_cast<clang::VarDecl>(written.getCapturedVar()) : nullptr;
      if (variable == nullptr || written.getCaptureKind() != clang::LCK_ByCopy)
        return "its lambda captures something other than a variable's value";
      capture made{.variable = variable, .offset = static_cast<std::int64_t>(context_.getFieldOffset(field) / 8)};
      if (kernel.isInitCapture(&written)) {
        made.initialiser = span_of(variable->getInit()->getSourceRange(), context_);
        if (!made.initialiser || variable->getInitStyle() != clang::VarDecl::CInit)
          return in_macro;
        evaluate(variable->getInit(), *made.initialiser);
      } else if (found_.accessor_for(made) == nullptr) {
        found_.on_host.read.insert(variable->getCanonicalDecl());
        found_.on_host.reads_memory |= variable->getType()->isReferenceType();
        found_.body_names.insert(variable->getNameAsString());
      }
      found_.captures.push_back(std::move(made));
    }
    read_body();
    const auto is_stuck = [&](const capture &each) { return each.has_fixed_name && found_.declares(each); };
    return llvm::any_of(found_.captures, is_stuck) ? obstacle(in_macro) : std::nullopt;
  }

  void read_body() {
    llvm::DenseSet<unsigned> own_names;
    for (const clang::DeclRefExpr *use : references_in(found_.kernel->getBody())) {
      const auto captured = std::ranges::find(found_.captures, use->getDecl(), &capture::variable);
      const bool is_capture = captured != found_.captures.end();
      if (is_capture) {
        captured->uses.push_back(use);
        captured->has_fixed_name |= !use->getLocation().isFileID();
      }
      const bool is_own = is_capture
                              ? found_.declares(*captured)
                              : llvm::is_contained(found_.kernel->getCallOperator()->parameters(), use->getDecl());
      if (is_own)
        own_names.insert(spelling_of(use->getLocation(), context_).value_or(span{}).begin);
      else if (!use->hasQualifier())
        found_.body_names.insert(use->getDecl()->getNameAsString());
    }
    add_names(found_.body, found_.body_names, own_names);
  }

  knowledge &known_;
  launch &found_;
  const clang::ASTContext &context_;
  const clang::DeclContext *group_ = nullptr;
};

} // namespace

const accessor *launch::accessor_for(const capture &captured) const {
  const auto found = std::ranges::find(accessors, captured.variable, &accessor::variable);
  return found == accessors.end() ? nullptr : &*found;
}

obstacle read_launch(knowledge &known, const clang::Stmt &statement, const clang::ASTContext &context, launch &found) {
  found = {.statement = &statement, .context = &context};
  for (const host::step *each : known.steps_in(statement))
    if (each->kind == host::action::launch)
      found.runs.push_back(each);
  return reader(known, found).read();
}

} // namespace sheath::rewrite::fuse
