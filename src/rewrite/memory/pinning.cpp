// Pinning host objects where they are: copies of them then need no staging, and need not block.
#include "host/syntax.hpp"
#include "rewrite/memory/automatic.hpp"
#include "rewrite/memory/heap.hpp"
#include "rewrite/syntax.hpp"

#include <clang/Basic/SourceManager.h>

namespace sheath::rewrite::memory {
namespace {

using host::storage;

/// Whether code that is not followed copies asynchronously, or pins.
bool may_copy_unseen(const survey &program) {
  const auto minds_pinning = [](const clang::Stmt &node) {
    return host::callee_name(node).ends_with("Async") || host::callee_name(node) == "cudaHostRegister";
  };
  return llvm::any_of(program.steps,
                      [&](const step *each) {
                        return each->kind == action::unknown && each->node != nullptr && minds_pinning(*each->node);
                      }) ||
         llvm::any_of(program.model().unfollowed,
                      [&](const clang::FunctionDecl *each) { return host::contains(each->getBody(), minds_pinning); });
}

class pinner {
public:
  pinner(const survey &program, editor &edits) : program_(program), edits_(edits) {}

  bool pin(const object &base, const step &copy, const object &partner) {
    reason_ = quoted(base) + " is pinned where it is, because it is copied again and again";
    if (base.kind == storage::global)
      return host::loop_around(copy) != nullptr && pin_global(base, copy, partner);
    // Pinning takes far longer than a copy, so it must not be repeated. Every object of the same text gets pinned.
    const std::vector<const step *> made = program_.touching(base, action::allocate);
    if (made.size() != 1 || base.exposed || !program_.repeats_after(copy, *made.front()))
      return false;
    return base.kind == storage::heap ? pin_heap_block(*made.front()) : pin_local(base);
  }

private:
  std::string call(llvm::StringRef name, const span &where, const clang::FunctionDecl &function) {
    return edits_.helper(name, where, function.getASTContext());
  }

  void list(const span &where) { edits_.note("pinned", program_.files.locate(where), reason_); }

  bool pin_global(const object &base, const step &copy, const object &partner) {
    if (base.variable == nullptr || base.variable->getLocation().isMacroID() ||
        base.variable->getType()->isReferenceType())
      return false;
    if (base.variable->isStaticLocal())
      return pin_local(base);
    if (pin_with(base, copy, partner))
      return true;
    if (const step &entry = entry_of(copy);
        entry.kind == action::call && entry.callee->isMain() && pin_at_start(base, *entry.callee, ""))
      return true;
    for (const step *outer = &copy; outer != nullptr; outer = outer->parent)
      if (outer->kind == action::call && pin_at_start(base, *outer->callee, "static "))
        return true;
    return false;
  }

  /// Where the device's buffer is allocated once, the host's is pinned with it, and unpinned when that is freed.
  bool pin_with(const object &base, const step &copy, const object &partner) {
    const std::vector<const step *> made = program_.touching(partner, action::allocate);
    if (made.size() != 1 || !program_.repeats_after(copy, *made.front()))
      return false;
    std::vector<std::tuple<const site *, statement, std::string>> places;
    const std::vector<const step *> freed = program_.touching(partner, action::release);
    for (const step *each : llvm::concat<const step *const>(made, freed)) {
      const site *at = program_.site_of(*each);
      const auto whole = at == nullptr ? std::nullopt : statement_around(*at, program_.files);
      const auto name = whole ? global_name_at(base, *at->node, *at->function) : std::nullopt;
      const auto is_partners = [&](const step *other) {
        return other->to.start.only() != nullptr && other->to.start.only()->base == &partner;
      };
      if (!name || !llvm::all_of(at->steps, is_partners))
        return false;
      places.emplace_back(at, *whole, *name);
    }
    for (const auto &[at, whole, name] : places) {
      const bool pins = at->steps.front()->kind == action::allocate;
      const std::string called = call(pins ? "sheath_pin" : "sheath_unpin", whole.where, *at->function);
      edits_.add_after(whole, {called + "(&" + name + (pins ? ", sizeof(" + name + "));" : ");")}, reason_);
    }
    list(std::get<statement>(places.front()).where);
    return true;
  }

  bool pin_at_start(const object &base, const clang::FunctionDecl &function, const std::string &storage_class) {
    const auto *body = llvm::dyn_cast<clang::CompoundStmt>(function.getBody());
    if (body == nullptr || body->body_empty() || function.isConstexpr() || !is_plain_host_code(function, program_))
      return false;
    const auto name = global_name_at(base, *body->body_front(), function);
    const auto brace = span_of(body->getLBracLoc(), function.getASTContext());
    const auto first =
        span_of(function.getASTContext().getSourceManager().getExpansionLoc(body->body_front()->getBeginLoc()),
                function.getASTContext());
    if (!name || !brace || !first || !program_.files.files.contains(brace->file) || first->file != brace->file)
      return false;
    const std::string indentation = indentation_at(program_.files.files.at(first->file).text, first->begin);
    edits_.replace(brace->back(),
                   {"\n" + indentation + storage_class + guard(base, *brace, function) + "(&" + *name + ", sizeof(" +
                    *name + "));"},
                   reason_);
    list(*brace);
    return true;
  }

  std::string guard(const object &base, const span &where, const clang::FunctionDecl &function) {
    return "const " + call("sheath_pinned", where, function) + " " +
           edits_.new_name(base.name + "_pinned",
                           *span_of(base.variable->getLocation(), base.variable->getASTContext()));
  }

  bool pin_local(const object &base) {
    const clang::VarDecl *variable = base.variable;
    const auto *function = variable == nullptr
                               ? nullptr
                               : llvm::dyn_cast_or_null<clang::FunctionDecl>(variable->getParentFunctionOrMethod());
    const auto whole = function == nullptr ? std::nullopt : declaration_of(*variable, program_.files);
    if (!whole || variable->getLocation().isMacroID() || !allows_declaration(*whole, *function, program_))
      return false;
    for (const object &each : program_.model().objects) {
      if (each.variable == nullptr || each.kind != base.kind || each.variable->getLocation() != variable->getLocation())
        continue;
      const auto ends_with_scope = [&](const step *end) {
        return llvm::isa_and_present<clang::DeclStmt>(end->node) && end->to.start.only() != nullptr &&
               end->node->getBeginLoc() == whole->node->getBeginLoc();
      };
      if (!can_be_pinned(program_, each) ||
          (each.kind == storage::vector &&
           (each.exposed || !llvm::all_of(program_.touching(each, action::release), ends_with_scope))))
        return false;
    }
    const std::string &name = base.name;
    const std::string bytes = base.kind == storage::vector
                                  ? name + ".data(), " + name + ".size() * sizeof(" + name + "[0])"
                                  : "&" + name + ", sizeof(" + name + ")";
    edits_.add_after(
        *whole,
        {(variable->isStaticLocal() ? "static " : "") + guard(base, whole->where, *function) + "(" + bytes + ");"},
        reason_);
    list(whole->where);
    return true;
  }

  bool pin_heap_block(const step &made) {
    const auto block = heap_block_at(program_, made);
    const auto whole = block ? statement_around(*block->made, program_.files) : std::nullopt;
    const auto holder = whole ? holder_of(*whole, *block->made, program_.files) : std::nullopt;
    if (!holder || !block->size_is_pure)
      return false;
    std::vector<std::pair<statement, const site *>> ends;
    for (const site *each : block->frees) {
      const auto end = statement_around(*each, program_.files);
      // To unpin another block would fail, and that would take the place of the program's last error.
      const auto frees_only_these = [&](const step *release) {
        return llvm::all_of(release->to.start.targets,
                            [&](const host::target &place) { return place.base->made_by == made.node; });
      };
      if (!end || !is_pure(freed_by(*each)) || !llvm::all_of(each->steps, frees_only_these))
        return false;
      ends.emplace_back(*end, each);
    }
    if (!llvm::all_of(block->made->steps, [&](const step *each) { return can_be_pinned(program_, made_by(*each)); }))
      return false;
    pieces text{call("sheath_pin", whole->where, *block->made->function) + "(" + *holder + ", "};
    llvm::append_range(text, block->size);
    text.emplace_back(");");
    edits_.add_after(*whole, std::move(text), reason_);
    for (const auto &[end, at] : ends)
      edits_.add_before(end,
                        {call("sheath_unpin", end.where, *at->function) + "(",
                         *span_of(freed_by(*at).getSourceRange(), at->context()), ");"},
                        reason_);
    list(whole->where);
    return true;
  }

  const survey &program_;
  editor &edits_;
  std::string reason_;
};

} // namespace

bool can_be_pinned(const survey &program, const object &base, const llvm::DenseSet<const step *> &dropped) {
  const auto is_given = [&](const step *launch) {
    return llvm::any_of(launch->launch->arguments,
                        [&](const host::argument &each) { return host::may_touch({each.address}, base); });
  };
  return base.where == host::space::host && !base.read_only && !(base.exposed && may_copy_unseen(program)) &&
         program.touching(base, action::pin).empty() &&
         llvm::none_of(program.touching(base, action::launch), is_given) &&
         llvm::all_of(program.touching(base, action::copy),
                      [&](const step *each) { return each->blocking || dropped.contains(each); });
}

llvm::DenseSet<const object *> pin_in_place(const survey &program, llvm::ArrayRef<const step *> copies, editor &edits) {
  llvm::DenseSet<const object *> pinned;
  llvm::DenseSet<const void *> texts;
  pinner worker(program, edits);
  for (const step *each : copies) {
    const auto ends = transfer_of(*each);
    const object *base = ends ? ends->on_host->base : nullptr;
    if (base == nullptr || pinned.contains(base) || !can_be_pinned(program, *base))
      continue;
    const void *text = base->variable != nullptr ? static_cast<const void *>(base->variable) : base->made_by;
    if (texts.contains(text) || worker.pin(*base, *each, *ends->on_device->base)) {
      pinned.insert(base);
      texts.insert(text);
    }
  }
  return pinned;
}

} // namespace sheath::rewrite::memory
