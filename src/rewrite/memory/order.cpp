// A device pointer can only be made to point to a host object that exists, so a later declaration is moved up.
#include "rewrite/memory/pairs.hpp"
#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"

#include <clang/AST/ExprCXX.h>

namespace sheath::rewrite::memory {
namespace {

using llvm::dyn_cast;

/// Whether `code` does nothing but what `maker` does, with numbers from constants and from `inputs`.
bool only_makes(const clang::Stmt &code, const clang::Stmt *maker, std::vector<const clang::VarDecl *> &inputs) {
  if (const auto *use = dyn_cast<clang::DeclRefExpr>(&code); use != nullptr)
    if (const auto *variable = dyn_cast<clang::VarDecl>(use->getDecl()))
      inputs.push_back(variable);
  const auto *unary = dyn_cast<clang::UnaryOperator>(&code);
  const auto *binary = dyn_cast<clang::BinaryOperator>(&code);
  const auto *built = dyn_cast<clang::CXXConstructExpr>(&code);
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXDefaultArgExpr>(code))
    return true;
  const bool is_plain =
      &code == maker || (unary != nullptr && unary->isArithmeticOp()) ||
      (binary != nullptr && !binary->isAssignmentOp()) || (built != nullptr && built->getConstructor()->isTrivial()) ||
      llvm::isa<clang::DeclRefExpr, clang::CastExpr, clang::ParenExpr, clang::IntegerLiteral, clang::FloatingLiteral,
                clang::CXXBoolLiteralExpr, clang::InitListExpr, clang::ImplicitValueInitExpr, clang::FullExpr,
                clang::MaterializeTemporaryExpr, clang::DeclStmt>(code);
  return is_plain && llvm::all_of(code.children(), [&](const clang::Stmt *each) {
           return each == nullptr || only_makes(*each, maker, inputs);
         });
}

/// Whether a local variable is only ever read, but for the one use `except`.
bool never_changes(const clang::Stmt &code, const clang::VarDecl &variable, const clang::Stmt *except = nullptr) {
  const auto *read = dyn_cast<clang::ImplicitCastExpr>(&code);
  if (read != nullptr && read->getCastKind() == clang::CK_LValueToRValue &&
      llvm::isa<clang::DeclRefExpr>(read->getSubExpr()->IgnoreParens()))
    return true;
  const auto *use = dyn_cast<clang::DeclRefExpr>(&code);
  return (use == nullptr || use == except || use->getDecl() != &variable) &&
         llvm::all_of(code.children(), [&](const clang::Stmt *each) {
           return each == nullptr || never_changes(*each, variable, except);
         });
}

struct later_object {
  statement made{};
  std::vector<std::string> names{}; ///< that the statement declares or assigns
  std::vector<const clang::VarDecl *> inputs{};
};

std::optional<later_object> statement_that_makes(const survey &program, const step &made) {
  const object &base = made_by(made);
  const auto whole = base.variable != nullptr ? declaration_of(*base.variable, program.files)
                                              : statement_around(*made.node, *made.function, program.files);
  const auto *declaration = whole ? dyn_cast<clang::DeclStmt>(whole->node) : nullptr;
  const auto *assignment = whole ? dyn_cast<clang::BinaryOperator>(whole->node) : nullptr;
  const auto *assigned = assignment == nullptr ? nullptr : dyn_cast<clang::DeclRefExpr>(assignment->getLHS());
  if (!whole || !allows_declaration(*whole, *made.function, program) || (declaration == nullptr && assigned == nullptr))
    return std::nullopt;
  later_object found{*whole};
  if (assigned != nullptr) {
    const auto *holder = dyn_cast<clang::VarDecl>(assigned->getDecl());
    if (holder == nullptr || !holder->hasLocalStorage() || !holder->getType()->isPointerType())
      return std::nullopt;
    found.names = {holder->getNameAsString()};

    return only_makes(*assignment->getRHS(), made.node, found.inputs) &&
                   never_changes(*made.function->getBody(), *holder, assigned)
               ? std::optional(found)
               : std::nullopt;
  }
  for (const clang::Decl *each : declaration->decls()) {
    const auto *variable = dyn_cast<clang::VarDecl>(each);
    if (variable == nullptr || !variable->getType()->isConstantSizeType() ||
        variable->getType().isDestructedType() !=
            (base.kind == host::storage::vector ? clang::QualType::DK_cxx_destructor : clang::QualType::DK_none))
      return std::nullopt;
    found.names.push_back(variable->getNameAsString());
  }
  return only_makes(*declaration, made.node, found.inputs) ? std::optional(found) : std::nullopt;
}

/// Whether the statement means the same at `to`, and what it passes on the way means the same after it.
bool can_move_up(const later_object &later, const span &to, const clang::FunctionDecl &function, const tree &files) {
  const token_list tokens(files.files.at(to.file).text);
  std::set<llvm::StringRef> own, passed;
  for (std::size_t at = tokens.at(to.begin); at < tokens.size() && tokens[at].begin < later.made.where.end; ++at) {
    if (tokens[at].directive != 0)
      return false;
    (tokens[at].begin < later.made.where.begin ? passed : own).insert(tokens[at].text);
  }
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  for (const clang::Stmt *each : later.made.block->body()) {
    const auto *declaration = dyn_cast<clang::DeclStmt>(each);
    const unsigned offset = sources.getFileOffset(sources.getExpansionLoc(each->getBeginLoc()));
    if (offset < to.begin || offset >= later.made.where.begin)
      continue;
    if (declaration != nullptr && llvm::any_of(declaration->decls(), [&](const clang::Decl *one) {
          return !llvm::isa<clang::VarDecl>(one) || own.contains(llvm::cast<clang::VarDecl>(one)->getName());
        }))
      return false;
    if (mentions_name(each, later.names))
      return false;
  }
  // A test on the way may be what keeps a size valid.
  if (!later.inputs.empty() && (passed.contains("if") || passed.contains("assert") || passed.contains("switch")))
    return false;
  return llvm::none_of(later.names, [&](const std::string &name) { return passed.contains(name); }) &&
         llvm::all_of(later.inputs, [&](const clang::VarDecl *each) {
           return each->getType()->isArithmeticType() &&
                  (each->getType().isConstQualified() ||
                   (each->hasLocalStorage() && never_changes(*function.getBody(), *each)));
         });
}

} // namespace

bool make_host_objects_first(const survey &program, editor &edits) {
  std::set<span> moved;
  for (const site *allocation : program.sites(action::allocate)) {
    const step &first = *allocation->steps.front();
    const auto place = allocation->name() == "cudaMalloc" ? statement_around(*allocation, program.files) : std::nullopt;
    for (const step *copy : place ? program.touching(made_by(first), action::copy) : std::vector<const step *>()) {
      const auto ends = transfer_of(*copy);
      const auto made = ends ? program.touching(*ends->on_host->base, action::allocate) : std::vector<const step *>();
      if (made.size() != 1 || made.front()->index < first.index || made.front()->function != first.function ||
          made.front()->node == nullptr || ends->on_host->base->where != host::space::host)
        continue;
      const auto later = statement_that_makes(program, *made.front());
      if (!later || later->made.block != place->block || later->made.where.begin < place->where.end ||
          !can_move_up(*later, place->where, *first.function, program.files) || !moved.insert(later->made.where).second)
        continue;
      const std::string reason = quoted(*ends->on_host->base) + " is made before " + quoted(made_by(first)) +
                                 " now, so that the two can be merged";
      const span &where = later->made.where;
      edits.add_before(*place, {program.files.files.at(where.file).text.substr(where.begin, where.end - where.begin)},
                       reason);
      edits.replace(where, {}, reason);
      edits.note("moved", program.files.locate(where), reason);
    }
  }
  return !moved.empty();
}

} // namespace sheath::rewrite::memory
