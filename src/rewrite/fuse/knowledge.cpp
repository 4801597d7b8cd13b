#include "rewrite/fuse/knowledge.hpp"

#include "rewrite/optimise/expressions.hpp"
#include "rewrite/portable_header.hpp"
#include "verify/fusion/footprint.hpp"

#include <llvm/Support/Path.h>

namespace sheath::rewrite::fuse {
namespace {

class reference_finder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override {
    if (seen_.insert(name).second)
      found.push_back(name);
    return true;
  }

  std::vector<const clang::DeclRefExpr *> found;

private:
  llvm::DenseSet<const clang::DeclRefExpr *> seen_;
};

} // namespace

knowledge::knowledge(optimise::survey &surveyed) : program(surveyed) {
  for (const host::step *each : program.steps())
    by_node_[each->node].push_back(each);
}

knowledge::~knowledge() = default;

llvm::ArrayRef<token> knowledge::tokens(const span &text) const {
  const token_list &all = program.tokens(text.file);
  const std::size_t first = all.at(text.begin);
  return {std::to_address(all.begin()) + first, std::max(all.at(text.end), first) - first};
}

llvm::StringRef knowledge::text(const span &part) const {
  return llvm::StringRef(program.text(part.file)).slice(part.begin, part.end);
}

bool knowledge::read_alike(const span &one, const span &other) const {
  return std::ranges::equal(tokens(one), tokens(other), {}, &token::text, &token::text);
}

std::vector<span> knowledge::mentions_of(llvm::StringRef name) const {
  std::vector<span> found;
  for (const std::string &file : llvm::make_first_range(program.files().files)) {
    const token_list &all = program.tokens(file);
    for (std::size_t at = 0; at < all.size() && llvm::sys::path::filename(file) != portable_header_name; ++at)
      if (all[at] == name && all[at - 1] != "." && all[at - 1] != "->")
        found.push_back({file, all[at].begin, all[at].end()});
  }
  return found;
}

std::string knowledge::line_of(const span &text) const {
  return "line " + std::to_string(program.files().in_input(program.files().locate(text)).line);
}

report::finding knowledge::note(std::string rule, std::string message, const span &where) const {
  return {std::move(rule), report::severity::note, std::move(message), program.files().locate(where)};
}

steps knowledge::steps_in(const clang::Stmt &statement) const {
  std::map<unsigned, const host::step *> found;
  for_each_node(&statement, [&](const clang::Stmt &node) {
    for (const host::step *outer : by_node_.lookup(&node))
      if (!found.contains(outer->index))
        host::for_each_step(*outer, [&](const host::step &each) { found[each.index] = &each; });
  });
  const auto ordered = llvm::make_second_range(found);
  return {ordered.begin(), ordered.end()};
}

verify::footprint *knowledge::footprint_of(const host::step &launch) {
  const auto [entry, is_new] = footprints_.try_emplace(&launch);
  if (const ir::kernel *kernel = is_new ? program.kernels().kernel_of(launch) : nullptr)
    entry->second = std::make_unique<verify::footprint>(launch, *kernel);
  return entry->second.get();
}

std::string quoted(const host::object &buffer) {
  llvm::StringRef name = buffer.name;
  name.consume_back(".ptr");
  return "'" + name.str() + "'";
}

std::vector<const clang::DeclRefExpr *> references_in(const clang::Stmt *code) {
  reference_finder finder;
  finder.TraverseStmt(code);
  return std::move(finder.found);
}

bool is_class(clang::QualType type, llvm::StringRef library, llvm::StringRef name) {
  return host::name_in(library, type.getNonReferenceType()->getAsCXXRecordDecl()) == name;
}

} // namespace sheath::rewrite::fuse
