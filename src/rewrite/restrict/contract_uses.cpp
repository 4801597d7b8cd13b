#include "rewrite/restrict/contract_uses.hpp"

#include "frontend/contract/statements.hpp"
#include "rewrite/contracts.hpp"

namespace sheath::rewrite::restricting {
namespace {

namespace contract = frontend::contract;

struct declared {
  std::string name;
  span where;
  std::optional<span> scope; ///< none for a field or a global
  bool is_field;
};

class declaration_finder : public clang::DynamicRecursiveASTVisitor {
public:
  declaration_finder(const clang::ASTContext &context, const std::set<std::string> &names, std::vector<declared> &into)
      : context_(context), names_(names), found_(into) {
    walk_users_code(*this, context);
  }

  bool TraverseDecl(clang::Decl *each) override {
    return within(llvm::isa_and_present<clang::FunctionDecl>(each) ? each->getSourceRange() : clang::SourceRange(),
                  [&] { return clang::DynamicRecursiveASTVisitor::TraverseDecl(each); });
  }

  bool TraverseStmt(clang::Stmt *each) override {
    const bool is_scope =
        llvm::isa_and_present<clang::CompoundStmt, clang::ForStmt, clang::IfStmt, clang::LambdaExpr>(each);
    return within(is_scope ? each->getSourceRange() : clang::SourceRange(),
                  [&] { return clang::DynamicRecursiveASTVisitor::TraverseStmt(each); });
  }

  bool VisitDeclaratorDecl(clang::DeclaratorDecl *each) override {
    const std::optional<span> name =
        names_.contains(each->getNameAsString()) ? spelling_of(each->getLocation(), context_) : std::nullopt;
    const bool is_field = llvm::isa<clang::FieldDecl>(each);
    if (name)
      found_.push_back({each->getNameAsString(), *name,
                        is_field || scopes_.empty() ? std::nullopt : std::optional(scopes_.back()), is_field});
    return true;
  }

private:
  bool within(clang::SourceRange range, llvm::function_ref<bool()> traverse) {
    const std::optional<span> scope = range.isValid() ? span_of(range, context_) : std::nullopt;
    if (scope)
      scopes_.push_back(*scope);
    const bool goes_on = traverse();
    if (scope)
      scopes_.pop_back();
    return goes_on;
  }

  const clang::ASTContext &context_;
  const std::set<std::string> &names_;
  std::vector<declared> &found_;
  std::vector<span> scopes_;
};

/// A contract sees the parameters and captures of the function that follows it, and an invariant its loop's counter.
unsigned viewpoint_of(const contract::statement &clause, std::size_t next, const token_list &tokens) {
  if (clause.keyword == "loop_invariant")
    return tokens[tokens.closing(next + 1).value_or(next)].begin;
  if (!clause.keyword.is_any({"assert", "assume", "ghost"}))
    for (std::size_t index = next; index < tokens.size() && tokens[index] != "}"; ++index)
      if (tokens[index] == ";" ||
          (tokens[index] == "{" && llvm::is_contained({")", "]", "const", "noexcept"}, tokens[index - 1].text)))
        return tokens[index] == ";" && tokens[index - 1] != ")" ? clause.keyword.offset : tokens[index - 1].begin;
  return clause.keyword.offset;
}

std::vector<span> meanings_of(const std::string &name, bool is_member, const span &seen_from,
                              llvm::ArrayRef<declared> all) {
  const declared *local = nullptr;
  std::vector<span> others;
  for (const declared &each : all) {
    if (each.name != name || (is_member && !each.is_field))
      continue;
    if (!each.scope)
      others.push_back(each.where);
    else if (each.where.file == seen_from.file && each.where.begin <= seen_from.begin &&
             seen_from.begin < each.scope->end && (local == nullptr || each.where > local->where))
      local = &each;
  }
  return local != nullptr ? std::vector{local->where} : others;
}

} // namespace

std::map<span, std::vector<span>> uses_in_contracts(const parsed_program &parsed, const std::set<std::string> &names) {
  std::map<span, std::vector<span>> uses;
  std::optional<std::vector<declared>> all;
  for (const std::string &path : llvm::make_first_range(parsed.program.files)) {
    for (const annotation &each : annotations_in(parsed.tokens(path))) {
      for (const auto &unit : all ? llvm::ArrayRef<units::value_type>() : (all.emplace(), llvm::ArrayRef(parsed.all)))
        declaration_finder(unit->getASTContext(), names, *all);
      contract::complaint wrong;
      for (const contract::statement &clause : contract::read_statements(each.words, wrong)) {
        const unsigned from = viewpoint_of(clause, each.next_token, parsed.tokens(path));
        for (const auto [index, word] : llvm::enumerate(clause.body))
          if (clause.keyword != "pure" && names.contains(word.text))
            uses[{path, word.offset, word.offset + static_cast<unsigned>(word.text.size())}] = meanings_of(
                word.text, index > 0 && clause.body[index - 1].is_any({".", "->"}), {path, from, from}, *all);
      }
    }
  }
  return uses;
}

} // namespace sheath::rewrite::restricting
