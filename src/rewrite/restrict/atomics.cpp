// One atomic operation in place of a compare-and-swap loop, which has no bound.
#include "host/syntax.hpp"
#include "rewrite/restrict/atomic_loops.hpp"
#include "rewrite/restrict/steps.hpp"

#include <clang/AST/DeclTemplate.h>

namespace sheath::rewrite::restricting {
namespace {

using llvm::dyn_cast;

constexpr const char *reason = "one atomic operation replaces a compare-and-swap loop, which has no bound";

class loop_writer {
public:
  loop_writer(const parsed_program &parsed, const atomic_loop &loop, const clang::Stmt &code,
              const clang::CompoundStmt &block, const clang::ASTContext &context)
      : parsed_(parsed), loop_(loop), code_(code), block_(block), context_(context) {}

  /// Empty if the loop must stay.
  std::vector<edit> write() {
    const std::optional<span> whole = statement_span(code_);
    if (!whole || (loop_.trusted != nullptr && !is_fresh(*loop_.trusted)))
      return {};
    whole_ = *whole;
    pieces text = operation();
    clang::QualType type = loop_.type;
    std::vector<edit> edits;
    for (const auto &[variable, holds_old_value] : loop_.changed) {
      const clang::DeclStmt *declaration = declaration_of(*variable);
      if (declaration != nullptr && host::count_uses(&block_, *variable) == host::count_uses(&code_, *variable)) {
        if (const std::optional<span> unused =
                can_drop(*declaration, *variable) ? statement_span(*declaration) : std::nullopt)
          edits.push_back({*unused, {}, reason});
        continue;
      }
      const bool converts =
          !context_.hasSameUnqualifiedType(std::exchange(type, variable->getType()), variable->getType());
      text.insert(text.begin(),
                  variable->getNameAsString() + " = " + (converts ? "sycl::bit_cast<" + spelled(type) + ">(" : ""));
      text.emplace_back(converts ? ")" : "");
      is_possible_ &= holds_old_value;
    }
    text.emplace_back(";");
    edits.push_back({whole_, std::move(text), reason});
    return is_possible_ ? edits : std::vector<edit>();
  }

private:
  static std::string spelled(clang::QualType type) {
    return type.getCanonicalType().getUnqualifiedType().getAsString();
  }

  std::optional<span> statement_span(const clang::Stmt &code) const {
    std::optional<span> text = span_of(code.getSourceRange(), context_);
    if (!text || !parsed_.program.files.contains(text->file))
      return std::nullopt;
    const token_list &tokens = parsed_.tokens(text->file);
    auto [first, last] = parsed_.tokens_of(*text);
    if (tokens[last] != ";" && (tokens[last] != "}" || llvm::isa<clang::DoStmt>(code)) && tokens[last + 1] == ";")
      text->end = tokens[++last].end();
    const bool has_directive =
        std::any_of(&tokens[first], &tokens[last], [](const token &each) { return each.directive != 0; });
    return has_directive ? std::nullopt : text;
  }

  piece quoted(const clang::Expr &part) {
    const std::optional<span> text = span_of(part.getSourceRange(), context_);
    is_possible_ &= text && text->file == whole_.file && whole_.begin < text->begin && text->end < whole_.end;
    return text.value_or(span());
  }

  pieces operation() {
    const clang::CallExpr &swap = *loop_.swap;
    const auto *method = dyn_cast<clang::CXXMemberCallExpr>(&swap);
    const clang::QualType word = swap.getArg(method != nullptr ? 0 : 1)->getType();
    const bool has_own_type = context_.hasSameUnqualifiedType(word, loop_.type);
    is_possible_ &= context_.getTypeSize(word) == context_.getTypeSize(loop_.type);
    pieces text;
    if (method != nullptr) {
      is_possible_ &= has_own_type;
      text = {quoted(*loop_.target), loop_.target->getType()->isPointerType() ? "->" : "."};
    } else {
      const auto *name = dyn_cast<clang::DeclRefExpr>(swap.getCallee()->IgnoreParenImpCasts());
      text = {"sheath::atomic"};
      if (name != nullptr && name->getNumTemplateArgs() > 0)
        llvm::append_values(text, "<", quoted(*name->getTemplateArgs()[0].getSourceExpression()), ">");
      llvm::append_values(text, has_own_type ? "(" : "(reinterpret_cast<" + spelled(loop_.type) + " *>(",
                          quoted(*loop_.target), has_own_type ? ")." : ")).");
    }
    llvm::append_values(text, loop_.operation.str() + "(", quoted(*loop_.operand));
    // The order for a swap that fails has no counterpart.
    bool has_order = false;
    for (const clang::Expr *each : llvm::drop_begin(swap.arguments(), method != nullptr ? 2 : 3)) {
      const bool is_order = is_sycl(each->getType()->getAsTagDecl(), "memory_order");
      if (!each->isDefaultArgument() && !(is_order && std::exchange(has_order, true)))
        llvm::append_values(text, ", ", quoted(*each));
    }
    text.emplace_back(")");
    return text;
  }

  const clang::DeclStmt *declaration_of(const clang::VarDecl &variable) const {
    for (const clang::Stmt *each : block_.body())
      if (const auto *declaration = dyn_cast<clang::DeclStmt>(each);
          declaration != nullptr && llvm::is_contained(declaration->decls(), &variable))
        return declaration;
    return nullptr;
  }

  bool can_drop(const clang::DeclStmt &declaration, const clang::VarDecl &variable) const {
    return declaration.isSingleDecl() && (!variable.hasInit() || reads_target(variable) ||
                                          !bits_of(variable.getInit(), context_)->HasSideEffects(context_));
  }

  bool reads_target(const clang::VarDecl &variable) const {
    const clang::Expr *value = variable.hasInit() ? bits_of(variable.getInit(), context_) : nullptr;
    const auto *load = llvm::dyn_cast_if_present<clang::CXXMemberCallExpr>(value ? value->IgnoreImplicit() : nullptr);
    const auto *star = llvm::dyn_cast_if_present<clang::UnaryOperator>(value);
    const clang::Expr *source = nullptr;
    if (load != nullptr &&
        (is_sycl(load->getMethodDecl(), "load") || llvm::isa<clang::CXXConversionDecl>(load->getMethodDecl())))
      source = load->getImplicitObjectArgument();
    else if (star != nullptr && star->getOpcode() == clang::UO_Deref)
      source = star->getSubExpr();
    return source != nullptr && context_.hasSameType(value->getType().getUnqualifiedType(), variable.getType()) &&
           is_same_value(source, loop_.target, context_);
  }

  /// A loop that stops on its first guess has then seen a value that the target held.
  bool is_fresh(const clang::VarDecl &guess) const {
    const auto *const *place = llvm::find(block_.body(), &code_);
    const clang::DeclStmt *declaration = declaration_of(guess);
    if (declaration == nullptr || !reads_target(guess))
      return false;
    for (const auto *const *each = llvm::find(block_.body(), declaration); each != place; ++each) {
      const auto *between = dyn_cast<clang::DeclStmt>(*each);
      if (between == nullptr || llvm::any_of(between->decls(), [&](const clang::Decl *one) {
            const auto *variable = dyn_cast<clang::VarDecl>(one);
            return variable != &guess && (variable == nullptr || variable->hasInit());
          }))
        return false;
    }
    return true;
  }

  const parsed_program &parsed_;
  const atomic_loop &loop_;
  const clang::Stmt &code_;
  const clang::CompoundStmt &block_;
  const clang::ASTContext &context_;
  span whole_;
  bool is_possible_ = true;
};

/// The edits of each loop, as long as all of its instances want the same.
using loop_edits = std::map<span, std::vector<edit>>;

class loop_visitor : public instance_visitor {
public:
  loop_visitor(const parsed_program &parsed, const clang::ASTContext &context, loop_edits &wanted)
      : parsed_(parsed), context_(context), wanted_(wanted) {}

  bool VisitCompoundStmt(clang::CompoundStmt *block) override {
    for (const clang::Stmt *each : block->body()) {
      const std::optional<span> place = llvm::isa<clang::DoStmt, clang::WhileStmt, clang::ForStmt>(each)
                                            ? span_of(each->getSourceRange(), context_)
                                            : std::nullopt;
      if (!place)
        continue;
      const std::optional<atomic_loop> loop = as_atomic_loop(*each, context_);
      const std::vector<edit> edits =
          loop ? loop_writer(parsed_, *loop, *each, *block, context_).write() : std::vector<edit>();
      std::vector<edit> &known = wanted_.try_emplace(*place, edits).first->second;
      if (!llvm::equal(known, edits,
                       [](const edit &a, const edit &b) { return a.where == b.where && a.text == b.text; }))
        known.clear();
    }
    return true;
  }

private:
  const parsed_program &parsed_;
  const clang::ASTContext &context_;
  loop_edits &wanted_;
};

} // namespace

void replace_atomic_loops(const parsed_program &parsed, changes &all) {
  if (!parsed.mentions("compare_and_swap") && !parsed.mentions("compare_exchange_strong") &&
      !parsed.mentions("compare_exchange_weak"))
    return;
  loop_edits wanted;
  for (const auto &unit : parsed.all) {
    loop_visitor visitor(parsed, unit->getASTContext(), wanted);
    walk_users_code(visitor, unit->getASTContext());
  }
  for (const auto &[place, edits] : wanted)
    llvm::append_range(all.edits, edits);
}

} // namespace sheath::rewrite::restricting
