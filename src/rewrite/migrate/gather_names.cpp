// Finds which of the program's names are CUDA's, and which of its text is compiled.
#include "rewrite/migrate/clang_queries.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/stand_ins.hpp"
#include "rewrite/syntax.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/PreprocessingRecord.h>
#include <clang/Lex/Preprocessor.h>

namespace sheath::rewrite::migrate {
namespace {

constexpr llvm::StringLiteral host_only[] = {"malloc", "free", "clock"};
/// Standard functions of which Clang's CUDA headers hide the library's declarations.
constexpr llvm::StringLiteral classifications[] = {"fpclassify", "isfinite", "isgreater",   "isgreaterequal",
                                                   "isinf",      "isless",   "islessequal", "islessgreater",
                                                   "isnan",      "isnormal", "isunordered", "signbit"};
constexpr llvm::StringLiteral group_functions[] = {"this_thread_block", "this_grid", "coalesced_threads"};

bool is_global(const clang::Decl &declared) {
  return declared.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

void classify_words(clang::ASTUnit &unit, const llvm::StringSet<> &words, facts &known) {
  clang::Preprocessor &preprocessor = unit.getPreprocessor();
  const clang::ASTContext &context = unit.getASTContext();
  for (const llvm::StringRef word : words.keys()) {
    if (llvm::is_contained(classifications, word))
      continue;
    const clang::IdentifierInfo *identifier = preprocessor.getIdentifierInfo(word);
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(identifier);
    const auto found = context.getTranslationUnitDecl()->lookup(identifier);
    const auto is_foreign = [&](const clang::NamedDecl *each) {
      const auto elsewhere = [&](const clang::Decl *one) {
        return !one->isImplicit() && !is_cudas(*one) && !is_users(one->getLocation(), context);
      };
      return llvm::any_of(each->redecls(), elsewhere);
    };
    // The C library has gained some of CUDA's maths, but a program cannot count on that.
    const bool may_be_shared = !word.starts_with("rsqrt") && !word.starts_with("sinpi") && !word.starts_with("cospi") &&
                               !word.starts_with("__");
    if (macro != nullptr ? is_in_cuda_header(macro->getDefinitionLoc(), unit.getSourceManager())
                         : llvm::any_of(found, [](const clang::NamedDecl *each) { return is_cudas(*each); }) &&
                               !(may_be_shared && llvm::any_of(found, is_foreign)))
      known.cuda_names.insert(word);
    // A library's headers may be installed anywhere.
    if (!library_of(word).empty() && (!found.empty() || word == "thrust" || word == "cub"))
      known.cuda_names.insert(word);
    if (llvm::is_contained(group_functions, word) && known.words.contains("cooperative_groups"))
      known.cuda_names.insert(word);
    if (unit.getLangOpts().CUDA && (word == "__syncthreads" || word.starts_with("__nvvm_"))) // built into Clang
      known.cuda_names.insert(word);
  }
}

void note_preprocessing(clang::ASTUnit &unit, facts &known) {
  const clang::SourceManager &sources = unit.getSourceManager();
  const clang::ASTContext &context = unit.getASTContext();
  clang::PreprocessingRecord &record = *unit.getPreprocessor().getPreprocessingRecord();
  for (const clang::PreprocessedEntity *entity : llvm::make_range(record.local_begin(), record.local_end()))
    if (const auto *macro = llvm::dyn_cast<clang::MacroDefinitionRecord>(entity))
      if (is_users(macro->getLocation(), context)) {
        known.declared_names.insert(macro->getName()->getName());
        known.macro_names.insert(macro->getName()->getName());
      }

  std::map<clang::FileID, std::vector<std::pair<unsigned, unsigned>>> skipped;
  for (const clang::SourceRange &range : record.getSkippedRanges())
    if (sources.isLocalSourceLocation(range.getBegin()))
      skipped[sources.getFileID(range.getBegin())].emplace_back(sources.getFileOffset(range.getBegin()),
                                                                sources.getFileOffset(range.getEnd()));
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
    const auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
    if (entry.isFile() && is_users(start, context))
      known.skipped[place_of(start, context).first].push_back(skipped[sources.getFileID(start)]);
  }
}

class name_visitor : public users_code_visitor {
public:
  using users_code_visitor::users_code_visitor;

  bool VisitNamedDecl(clang::NamedDecl *declared) override {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
    const bool is_storage = variable != nullptr && variable->isFileVarDecl() &&
                            (variable->hasAttr<clang::CUDADeviceAttr>() || variable->hasAttr<clang::CUDASharedAttr>() ||
                             variable->hasAttr<clang::CUDAConstantAttr>());
    if (declared->getIdentifier() != nullptr && !llvm::isa<clang::UsingShadowDecl, clang::UsingDecl>(declared) &&
        (!is_storage || known_.cuda_names.contains(declared->getName())))
      known_.declared_names.insert(declared->getName());
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *reference) override {
    return note(reference->getLocation(), reference->getDecl());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc type) override { return note(type.getNameLoc(), type.getDecl()); }
  bool VisitTagTypeLoc(clang::TagTypeLoc type) override { return note(type.getNameLoc(), type.getDecl()); }

  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr *lookup) override {
    if (const std::string name = lookup->getName().getAsString(); name == "min" || name == "max")
      known_.use_overloads.insert(unit_.getMainFileName());
    return true;
  }

  bool TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc &argument) override {
    const clang::SourceManager &sources = context_.getSourceManager();
    for (clang::SourceLocation start = argument.getSourceRange().getBegin(); start.isValid();
         start = start.isMacroID() ? sources.getImmediateExpansionRange(start).getBegin() : clang::SourceLocation()) {
      const bool is_macro_argument = sources.isMacroArgExpansion(start);
      if (!is_macro_argument || !sources.isAtStartOfImmediateMacroExpansion(start))
        known_.template_arguments.insert(at(start));
      if (start.isMacroID() && !sources.isAtStartOfImmediateMacroExpansion(start))
        break;
    }
    return users_code_visitor::TraverseTemplateArgumentLoc(argument);
  }

  bool VisitCallExpr(clang::CallExpr *called) override {
    const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(called->getCallee()->IgnoreImpCasts());
    const clang::FunctionDecl *callee = called->getDirectCallee();
    if (reference == nullptr || callee == nullptr || callee->getIdentifier() == nullptr)
      return true;
    const auto rows = mappings_of(callee->getName());
    if (rows.empty() || rows.front().row->how != form::maths || is_own(*callee))
      return true;

    const clang::QualType result = callee->getReturnType().getCanonicalType();
    name_use &use = known_.names[at(reference->getLocation())];
    bool uniform = result == context_.FloatTy || result == context_.DoubleTy;
    for (const clang::Expr *argument : called->arguments()) {
      uniform &= context_.hasSameUnqualifiedType(argument->getType(), result);
      use.converts |= !context_.hasSameUnqualifiedType(argument->IgnoreUnlessSpelledInSource()->getType(), result);
    }
    use.operands.insert(uniform ? result.getAsString() : "");
    return true;
  }

private:
  /// The C library's functions count as CUDA's only where a kernel calls them.
  bool means_cudas(const clang::NamedDecl &meant, bool from_library) const {
    const llvm::StringRef name = meant.getName();
    if (!known_.cuda_names.contains(name))
      return from_library && on_device();
    return from_library || (is_cudas(meant) && (is_global(meant) || llvm::is_contained(group_functions, name)));
  }

  bool note(clang::SourceLocation where, const clang::NamedDecl *meant) {
    if (meant == nullptr || meant->getIdentifier() == nullptr || where.isInvalid())
      return true;
    const llvm::StringRef name = meant->getName();
    const bool is_plainly_cudas = is_cudas(*meant) && is_global(*meant) && !is_in_c_library(name);
    if (is_plainly_cudas && described_.insert(meant).second)
      known_.entities[name.str()][unit_.getMainFileName().str()].insert(describe_entity(*meant));
    if (!spelling_of(where, context_)) {
      const bool is_refused = is_plainly_cudas && !keep_name(name, known_);
      if (is_refused)
        known_.obstacles[at(where)] = "this macro pastes together CUDA's name '" + name.str() + "'; write the name out";
      if (is_refused || (is_plainly_cudas && name.starts_with("cuda")))
        known_.in_macros.insert(at(context_.getSourceManager().getFileLoc(where)));
      return true;
    }
    if (!known_.words.contains(name))
      return true;
    if (!known_.cuda_names.contains(name) && mappings_of(name).empty() && !llvm::is_contained(host_only, name))
      return true;

    const bool from_library =
        !is_own(*meant) && llvm::isa<clang::FunctionDecl>(meant) && (is_global(*meant) || meant->isInStdNamespace());
    const bool is_theirs =
        means_cudas(*meant, from_library && (is_global(*meant) || !known_.cuda_names.contains(name)));
    if (is_theirs && (name == "min" || name == "max"))
      known_.use_overloads.insert(unit_.getMainFileName());
    name_use &use = known_.names[at(where)];
    use.is_cudas |= is_theirs;
    use.is_own |= !is_theirs && (known_.cuda_names.contains(name) || !from_library);
    return true;
  }

  entity describe_entity(const clang::NamedDecl &meant) const {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&meant);
    if (function == nullptr)
      return {llvm::isa<clang::TypeDecl>(meant) ? entity::kind::type : entity::kind::constant};
    entity found{entity::kind::function, spell(function->getReturnType().getCanonicalType(), context_)};
    for (const clang::ParmVarDecl *each : function->parameters())
      found.parameters.push_back(spell(each->getType().getCanonicalType(), context_));
    return found;
  }

  bool is_in_c_library(llvm::StringRef name) const { return context_.Idents.get(name).getBuiltinID() != 0; }

  llvm::DenseSet<const clang::NamedDecl *> described_;
};

} // namespace

void gather_names(clang::ASTUnit &unit, const llvm::StringSet<> &words, facts &known) {
  classify_words(unit, words, known);
  note_preprocessing(unit, known);
  name_visitor visitor(unit, known);
  walk_users_code(visitor, unit.getASTContext());
}

} // namespace sheath::rewrite::migrate
