#include "rules/syntax/code.hpp"

#include "frontend/diagnostics.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

using llvm::dyn_cast;

/// What a node runs itself, leaving its parts aside.
std::vector<const clang::FunctionDecl *> functions_run_by(const clang::Stmt &node) {
  if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&node))
    return call_operators_of(lambda->getLambdaClass());
  if (const auto *deleted = dyn_cast<clang::CXXDeleteExpr>(&node)) {
    const clang::QualType type = deleted->getDestroyedType();
    const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
    return {record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr};
  }
  return {llvm::isa<clang::CUDAKernelCallExpr>(node) ? nullptr : callee_of(node)};
}

} // namespace

std::vector<std::pair<std::string, llvm::StringRef>> own_texts_of(const clang::ASTUnit &unit) {
  std::vector<std::pair<std::string, llvm::StringRef>> texts;
  const clang::SourceManager &sources = unit.getSourceManager();
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || entry.getOffset() <= 1)
      continue;
    const clang::SrcMgr::FileInfo &file = entry.getFile();
    if (!clang::SrcMgr::isSystem(file.getFileCharacteristic()) && file.getContentCache().OrigEntry &&
        !is_installed(file.getName()))
      texts.emplace_back(file.getName(), file.getContentCache().getBufferDataIfLoaded().value_or(""));
  }
  return texts;
}

report::location place_of(clang::SourceLocation where, const clang::ASTContext &context) {
  return frontend::location_of(where, context.getSourceManager());
}

code::code(llvm::ArrayRef<clang::ASTUnit *> parsed, llvm::ArrayRef<const ir::kernel *> kernels)
    : units(parsed), defined_(parsed) {
  for (const clang::ASTUnit *each : units)
    read_files(*each);
  for (const clang::FunctionDecl *each : defined_.functions)
    add(each);
  for (const clang::VarDecl *each : defined_.globals)
    if (!each->isStaticLocal())
      routines_.push_back({.declaration = each});
  // NOLINTNEXTLINE(modernize-loop-convert): flattening appends the routines that it meets
  for (std::size_t done = 0; done < routines_.size(); ++done) {
    routine &each = routines_[done];
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(each.declaration))
      for (const clang::CXXCtorInitializer *member : constructor->inits())
        flatten(each, member->getInit());
    flatten(each, each.function != nullptr ? each.function->getBody()
                                           : llvm::cast<clang::VarDecl>(each.declaration)->getInit());
  }
  for (const routine &each : routines_) {
    if (each.declaration->hasAttr<clang::CUDAGlobalAttr>() || each.declaration->hasAttr<clang::DeviceKernelAttr>())
      mark_kernel(each, *each.declaration, kernels);
    for (const clang::Stmt *node : each.nodes)
      if (const clang::CXXRecordDecl *closure = launched_by(*node))
        for (const clang::FunctionDecl *body : call_operators_of(closure))
          if (const routine *root = routine_of(body))
            mark_kernel(*root, *closure, kernels);
  }
}

void code::read_files(const clang::ASTUnit &unit) {
  for (const auto &[path, text] : own_texts_of(unit)) {
    if (copies_.contains(path))
      continue;
    copies_[path] = compare_with_portable_parts(text);
    files_.push_back({path, words_of(text)});
    llvm::erase_if(files_.back().words, [&](const word &each) { return !is_own({path, each.line}); });
  }
}

routine *code::add(const clang::FunctionDecl *function) {
  const clang::FunctionDecl *definition = function == nullptr ? nullptr : defined_.of(*function);
  if (definition == nullptr || host::is_system(*definition) || definition->isDependentContext())
    return nullptr;
  routine *&known = by_function_[definition];
  if (known == nullptr)
    known = &routines_.emplace_back(routine{definition, definition});
  return known;
}

/// Syntax can be too deep to recurse on.
void code::flatten(routine &owner, const clang::Stmt *root) {
  std::vector<std::pair<const clang::Stmt *, const clang::Stmt *>> pending{{root, nullptr}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    if (node == nullptr)
      continue;
    nodes_[node] = {parent, &owner};
    owner.nodes.push_back(node);
    for (const clang::FunctionDecl *each : functions_run_by(*node))
      if (const routine *callee = add(each))
        owner.calls.emplace_back(node, callee);
    llvm::SmallVector<const clang::Stmt *> parts(node->children());
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(node))
      parts.assign(lambda->capture_init_begin(), lambda->capture_init_end());
    else if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(node))
      parts = {member->getExpr()};
    else if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(node);
             argument != nullptr && !host::is_system(*argument->getParam()))
      parts = {argument->getExpr()};
    for (const clang::Stmt *each : llvm::reverse(parts))
      pending.emplace_back(each, node);
  }
}

void code::mark_kernel(const routine &root, const clang::Decl &named, llvm::ArrayRef<const ir::kernel *> kernels) {
  const report::location where = rules::place_of(named.getLocation(), root.context());
  std::set<std::string> names;
  for (const ir::kernel *each : kernels)
    if (each->where == where)
      names.insert(each->name);
  for (const routine *reached : reached_from(&root)) {
    routine &each = *by_function_.at(reached->function);
    each.is_on_device = true;
    each.kernels.insert(names.begin(), names.end());
  }
}

const routine *code::routine_of(const clang::FunctionDecl *function) const {
  return function == nullptr ? nullptr : by_function_.lookup(defined_.of(*function));
}

report::location code::place_of(const clang::Stmt &node) const {
  const routine *in = nodes_.lookup(&node).in;
  return in == nullptr ? report::location{} : rules::place_of(node.getBeginLoc(), in->context());
}

bool code::is_own(const report::location &where) const {
  const auto copy = copies_.find(where.file);
  return copy != copies_.end() &&
         (where.line >= copy->second.is_genuine.size() || !copy->second.is_genuine[where.line]);
}

const clang::ASTUnit &code::unit_of(const routine &in) const {
  return **llvm::find_if(units, [&](const clang::ASTUnit *each) { return &each->getASTContext() == &in.context(); });
}

llvm::SetVector<const routine *> code::reached_from(const routine *start) {
  llvm::SetVector<const routine *> reached;
  if (start != nullptr)
    reached.insert(start);
  for (std::size_t index = 0; index < reached.size(); ++index)
    reached.insert_range(llvm::make_second_range(reached[index]->calls));
  return reached;
}

bool code::reaches(const routine *start, llvm::function_ref<bool(const clang::Stmt &)> wanted) {
  return llvm::any_of(reached_from(start),
                      [&](const routine *each) { return llvm::any_of(llvm::make_pointee_range(each->nodes), wanted); });
}

std::vector<const routine *> code::around(const report::location &where) const {
  std::vector<const routine *> found;
  for (const routine &each : routines_) {
    const report::location first = rules::place_of(each.declaration->getBeginLoc(), each.context());
    if (first.line <= where.line && first.file == where.file &&
        where.line <= rules::place_of(each.declaration->getEndLoc(), each.context()).line)
      found.push_back(&each);
  }
  return found;
}

} // namespace sheath::rules
