#include "rewrite/memory/survey.hpp"

#include "rewrite/syntax.hpp"

#include <clang/AST/ExprCXX.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::memory {
namespace {

/// Whether a call's name and arguments are written out where the call is.
bool is_written_out(const clang::Expr &node, const span &where, const clang::ASTContext &context) {
  const auto is_inside = [&](const clang::Stmt *part) {
    const auto text = part == nullptr ? std::nullopt : span_of(part->getSourceRange(), context);
    return text && text->file == where.file && where.begin <= text->begin && text->end <= where.end && *text != where;
  };
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  if (call == nullptr)
    return llvm::isa<clang::CXXNewExpr, clang::CXXDeleteExpr>(node) && !node.getBeginLoc().isMacroID();
  if (llvm::isa<clang::CUDAKernelCallExpr>(call))
    return true;
  return call->getDirectCallee() != nullptr &&
         llvm::isa<clang::DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts()) && is_inside(call->getCallee()) &&
         llvm::all_of(call->arguments(),
                      [&](const clang::Expr *each) { return each->isDefaultArgument() || is_inside(each); });
}

} // namespace

survey::survey(const tree &program, host::parsed_program parsed, std::vector<ir::program> kernels)
    : files(program), parsed_(std::move(parsed)), kernels_(std::move(kernels)), permissions(parsed_.model, kernels_) {
  const host::kernel_permissions allowed = permissions.for_effects();
  const unfollowed_text unfollowed(model());
  std::set<span> closed;
  host::for_each_step(model().steps, [&](const step &each) {
    steps.push_back(&each);
    effects_.push_back(host::effects_of(model(), each, allowed));
    has_streams |= !each.queue.is_null() || (each.kind == action::unknown && each.callee != nullptr &&
                                             each.callee->getNameAsString().starts_with("cuda"));
    has_device_output |= each.launch != nullptr && permissions.has_output(each);
    const auto *node = llvm::dyn_cast_or_null<clang::Expr>(each.node);
    if (each.kind < action::allocate || node == nullptr || each.function == nullptr)
      return;
    const clang::ASTContext &context = each.function->getASTContext();
    const auto where = span_of(node->getSourceRange(), context);
    if (!where || !files.files.contains(where->file))
      return;
    if (model().unfollowed.contains(each.function) || unfollowed.contains(*where) ||
        !is_written_out(*node, *where, context))
      closed.insert(*where);
    sites_.try_emplace({*where, each.kind}, site{*where, node, each.function}).first->second.steps.push_back(&each);
  });
  for (const auto &[key, known] : sites_)
    if (!closed.contains(known.where))
      for (const step *each : known.steps)
        site_by_step_[each] = &known;
  flags = host::flags_guarding(model(), host::is_command);
}

std::vector<const site *> survey::sites(action kind) const {
  std::vector<const site *> found;
  for (const step *each : steps)
    if (const site *known = site_of(*each); known != nullptr && each->kind == kind && known->steps.front() == each)
      found.push_back(known);
  return found;
}

std::vector<const step *> survey::touching(const object &base, action kind) const {
  std::vector<const step *> found;
  const auto touches = [&](const host::region &bytes) { return host::may_touch(bytes, base); };
  for (const step *each : steps)
    if (each->kind == kind && (touches(each->to) || llvm::any_of(effects(*each), [&](const host::effect &one) {
                                 return touches(one.bytes);
                               })))
      found.push_back(each);
  return found;
}

bool survey::repeats_after(const step &copy, const step &setup) const {
  const step *loop = host::loop_around(setup);
  if (model().has_main)
    return loop == nullptr && host::loop_around(copy) != nullptr;
  return (loop == nullptr || loop->parent == nullptr) && &entry_of(copy) != &entry_of(setup);
}

llvm::Expected<std::unique_ptr<survey>> survey_of(const tree &program) {
  const auto is_cuda = [](const frontend::source &each) { return each.language == ir::language::cuda; };
  if (llvm::none_of(program.sources, is_cuda))
    return nullptr;
  const frontend::overlay texts = program.overlay();
  llvm::Expected<host::parsed_program> parsed = host::parse_program(program.sources, texts);
  if (!parsed)
    return parsed.takeError();
  std::vector<frontend::source> with_kernels;
  llvm::copy_if(program.sources, std::back_inserter(with_kernels), is_cuda);
  return std::make_unique<survey>(program, std::move(*parsed), kernels_of(with_kernels, texts));
}

const step &entry_of(const step &at) {
  const step *entry = &at;
  for (const step *outer = &at; outer != nullptr; outer = outer->parent)
    entry = outer->kind == action::call ? outer : entry;
  return *entry;
}

std::optional<transfer> transfer_of(const step &copy) {
  const host::target *to = copy.to.start.only(), *from = copy.from.start.only();
  const auto is_hosts = [](const host::target *place) {
    return place->base->where == host::space::host || place->base->where == host::space::pinned;
  };
  if (copy.kind != action::copy || to == nullptr || from == nullptr)
    return std::nullopt;
  if (is_hosts(from) && to->base->where == host::space::device)
    return transfer{from, to, true};
  if (is_hosts(to) && from->base->where == host::space::device)
    return transfer{to, from, false};
  return std::nullopt;
}

std::string quoted(const host::target &place) {
  return place.base->name.empty() ? "an unnamed object" : "'" + host::name_of(place) + "'";
}

std::string quoted(const object &base) { return quoted(host::target{&base}); }

std::string line_of(const step &at, const step &from) {
  const step *placed = &at;
  while (placed->parent != nullptr && host::location_of(*placed).line == 0)
    placed = placed->parent;
  const report::location where = host::location_of(*placed);
  if (where.line == 0)
    return "the caller";
  const std::string number = std::to_string(where.line);
  return where.file == host::location_of(from).file ? "line " + number
                                                    : llvm::sys::path::filename(where.file).str() + ":" + number;
}

} // namespace sheath::rewrite::memory
