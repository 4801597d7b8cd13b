#include "rewrite/restrict/buffers/survey.hpp"

#include <clang/AST/DeclTemplate.h>

namespace sheath::rewrite::restricting {
namespace buffers {

member families::named(const std::string &key) {
  const auto [known, is_new] = members_.try_emplace(key, facts_.size());
  if (is_new) {
    facts_.emplace_back();
    sets_.grow(facts_.size());
  }
  return known->second;
}

member families::at(clang::SourceLocation where, const clang::ASTContext &context) {
  const span place = spelling_of(where, context).value_or(span());
  return named(place.file + ':' + std::to_string(place.begin));
}

bool families::has(member of, unsigned traits) const {
  unsigned found = 0;
  for (const auto [each, known] : llvm::enumerate(facts_))
    found |= are_kin(each, of) ? known.traits : 0;
  return (found & traits) == traits;
}

void families::block(member of, clang::SourceLocation where, const clang::ASTContext &context, const llvm::Twine &why) {
  if (!facts_[of].obstacle)
    facts_[of].obstacle = finding_at(where, context, "restrict.buffer", report::severity::note,
                                     "this buffer and its accessors stay, because " + why);
}

void families::conclude(changes &all) const {
  llvm::DenseSet<member> blocked;
  for (const auto [each, known] : llvm::enumerate(facts_))
    if (known.obstacle && blocked.insert(sets_.findLeader(each)).second)
      all.findings.push_back(*known.obstacle);
  for (const auto [each, known] : llvm::enumerate(facts_))
    if (!known.edits.empty() && !blocked.contains(sets_.findLeader(each)) && has(each, has_owner))
      llvm::append_range(all.edits, known.edits);
}

} // namespace buffers

void replace_buffers(const parsed_program &parsed, changes &all) {
  buffers::families families;
  std::vector<buffers::survey> surveys;
  bool has_main = false;
  for (const auto &unit : parsed.all) {
    clang::ASTContext &context = unit->getASTContext();
    buffers::survey &found = surveys.emplace_back(context);
    buffers::survey_structure(found);
    buffers::survey_uses(found, families);
    const auto *main =
        context.getTranslationUnitDecl()->lookup(&context.Idents.get("main")).find_first<clang::FunctionDecl>();
    has_main |= main != nullptr && main->isDefined();
  }

  changes to_order;
  order_queues(parsed, to_order);
  for (const buffers::survey &found : surveys) {
    if (!to_order.edits.empty() || !to_order.findings.empty() || has_pipes(parsed))
      for (const auto &[variable, each] : found.owners)
        families.block(each.family, variable->getLocation(), found.context,
                       "not every queue of the program is in order");
    buffers::check_lifetimes(found, families);
    buffers::place_owners(found, families, has_main);
  }
  families.conclude(all);
}

} // namespace sheath::rewrite::restricting
