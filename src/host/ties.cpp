#include "host/ties.hpp"

#include "host/effects.hpp"
#include "host/launch_syntax.hpp"

#include <clang/AST/ASTContext.h>

namespace sheath::host {
namespace {

// Handles that stand for no object of the model.
enum : unsigned { default_stream, any_blocking_stream, any_stream, first_object };

unsigned handle_of(const object &made) { return first_object + made.id; }

bool is_default(const object &queue) { return queue.name == "the default queue"; }

bool is_sycl(const step &at) { return at.function == nullptr || at.function->getASTContext().getLangOpts().isSYCL(); }

/// Whether it is one of CUDA's streams, or one that the portable header keeps in the place of one.
bool is_stream(const step &at, const object &queue) {
  return !is_sycl(at) || is_default(queue) || queue.made_by != nullptr;
}

bool is_all_on_device(const region &bytes) {
  return !bytes.start.unknown &&
         llvm::all_of(bytes.start.targets, [](const target &each) { return each.base->where == space::device; });
}

class tie_finder {
public:
  explicit tie_finder(const program &model) {
    llvm::SetVector<const clang::FunctionDecl *> functions;
    for_each_step(model.steps, [&](const step &each) {
      functions.insert(each.function);
      for (const target &place : each.kind == action::pin ? each.to.start.targets : each.queue.targets)
        if (each.kind == action::pin)
          pinned_.insert(place.base);
        else if (!makers_.contains(place.base))
          makers_[place.base] = makers_of(*place.base);
      if (!model.has_main && !is_sycl(each)) // a caller's stream may be one that does not block
        streams_block_ &= !each.queue.unknown && llvm::all_of(each.queue.targets, [](const target &place) {
          return place.base->kind == storage::handle;
        });
    });
    for (std::size_t next = 0; next < functions.size(); ++next)
      if (const clang::FunctionDecl *each = functions[next];
          each != nullptr && !is_system(*each) && library_of(*each) != "sheath")
        for_each_node(each->getBody(), [&](const clang::Stmt &node) {
          if (const auto *call = llvm::dyn_cast<clang::CallExpr>(&node)) {
            functions.insert(call->getDirectCallee());
            note_call(*call, each->getASTContext());
          }
        });
  }

  ties of(const step &at) {
    ties found{.is_vague = at.kind == action::unknown || polls_};
    if (at.kind == action::call)
      for (const auto &[queue, makers] : makers_)
        if (queue->function == at.callee && !makers.empty()) {
          found.renewed.set(handle_of(*queue));
          found.is_vague |= queue->made_by != nullptr; // this call may not be one that makes it
        }
    if (at.kind == action::loop)
      for (const auto &[queue, makers] : makers_)
        if (!makers.empty() &&
            contains(at.node, [&](const clang::Stmt &node) { return llvm::is_contained(makers, &node); }))
          found.renewed.set(handle_of(*queue));
    if (at.kind == action::reset || (at.kind == action::wait && at.all_queues) ||
        ((at.kind == action::release || at.kind == action::unpin) && at.blocking)) {
      found.awaited.set(any_stream);
      found.blocks = true;
    } else if (is_command(at) || at.kind == action::marker || at.kind == action::wait) {
      tie_to_queue(at, found);
    }
    return found;
  }

private:
  void note_call(const clang::CallExpr &call, clang::ASTContext &context) {
    const bool has_flags = name_in("", call.getDirectCallee()).starts_with("cudaStreamCreateWith") ||
                           name_in("sheath", call.getDirectCallee()).starts_with("create_stream");
    streams_block_ &= !context.Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM").hasMacroDefinition();
    polls_ |= asks_for_progress(call);
    if (has_flags && call.getNumArgs() > 1)
      streams_block_ &= !call.getArg(1)->isValueDependent() &&
                        call.getArg(1)->getIntegerConstantExpr(context).value_or(llvm::APSInt::get(1)) == 0;
  }

  /// The statement that gives another queue each time that it runs: a call, or the declaration of an automatic variable.
  /// That is known only by its name, so there may be several.
  static std::vector<const clang::Stmt *> makers_of(const object &queue) {
    if (llvm::isa_and_present<clang::CallExpr>(queue.made_by) && !is_default(queue))
      return {queue.made_by};
    const auto is_queue = [&](const clang::Decl *declared) {
      const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
      return variable != nullptr && variable->hasLocalStorage() && plain_name(variable) == queue.name &&
             name_in("sycl", variable->getType()->getAsTagDecl()) == "queue";
    };
    std::vector<const clang::Stmt *> found;
    for_each_node(queue.function != nullptr ? queue.function->getBody() : nullptr, [&](const clang::Stmt &node) {
      const auto *declaration = llvm::dyn_cast<clang::DeclStmt>(&node);
      if (declaration != nullptr && llvm::any_of(declaration->decls(), is_queue))
        found.push_back(declaration);
    });
    return found;
  }

  /// The portable header's copy waits if one side is ordinary host memory, as CUDA's does.
  bool waits_for_itself(const step &at) const {
    const auto is_ordinary = [&](const region &bytes) {
      return !bytes.start.is_wild() && llvm::all_of(bytes.start.targets, [&](const target &each) {
        return each.base->where == space::host && !pinned_.contains(each.base);
      });
    };
    if (at.kind == action::copy && name_in("sheath", at.callee) == "copy_async")
      return is_ordinary(at.to) || is_ordinary(at.from);
    return at.kind == action::wait ||
           (at.blocking && (is_sycl(at) || !is_all_on_device(at.to) || !is_all_on_device(at.from)));
  }

  void tie_to_queue(const step &at, ties &found) const {
    found.blocks = waits_for_itself(at);
    // CUDA returns from a copy out of ordinary memory once it has staged the bytes.
    found.lingers = !streams_block_ && at.kind == action::copy && !is_sycl(at) && is_all_on_device(at.to) &&
                    !is_all_on_device(at.from) && llvm::none_of(at.from.start.targets, [&](const target &each) {
                      return each.base->where == space::pinned || pinned_.contains(each.base);
                    });
    for (const pointer &event : at.after) {
      if (event.only() != nullptr)
        found.awaited.set(handle_of(*event.only()->base));
      found.is_vague |= event.only() == nullptr;
    }
    if (at.event != nullptr) {
      found.renewed.set(handle_of(*at.event));
      found.joined.set(handle_of(*at.event));
    }
    if (at.kind == action::wait && !at.after.empty())
      return;
    const object *queue = at.queue.only() != nullptr && !at.queue.maybe_null ? at.queue.only()->base : nullptr;
    if (at.queue.is_null() || (queue != nullptr && is_default(*queue)))
      return tie_to_default(found);
    if (!is_sycl(at) || (!at.queue.unknown &&
                         llvm::all_of(at.queue.targets, [&](const target &each) { return is_stream(at, *each.base); })))
      tie_to_stream(found);
    found.is_vague |= queue == nullptr;
    if (queue == nullptr)
      return;
    found.joined.set(handle_of(*queue));
    if (queue->in_order || at.kind == action::wait)
      found.awaited.set(handle_of(*queue));
  }

  void tie_to_default(ties &found) const {
    found.awaited.set(default_stream);
    found.awaited.set(any_blocking_stream);
    found.joined.set(default_stream);
    found.joined.set(any_stream);
    found.is_vague |= !streams_block_;
  }

  void tie_to_stream(ties &found) const {
    found.joined.set(any_stream);
    if (streams_block_) {
      found.joined.set(any_blocking_stream);
      if (!found.blocks)
        found.awaited.set(default_stream);
    }
  }

  bool streams_block_ = true;
  bool polls_ = false; ///< which is a wait that the model does not have
  llvm::DenseSet<const object *> pinned_;
  llvm::DenseMap<const object *, std::vector<const clang::Stmt *>> makers_; ///< for each queue; may be null
};

} // namespace

std::vector<ties> find_ties(const program &model) {
  tie_finder finder(model);
  std::vector<ties> all;
  for_each_step(model.steps, [&](const step &each) { all.push_back(finder.of(each)); });
  return all;
}

bool asks_for_progress(const clang::Stmt &node) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return callee != nullptr && ((is_system(*callee->getCanonicalDecl()) && name_in("", callee).ends_with("Query")) ||
                               name_in("sheath", callee).ends_with("_progress") ||
                               class_in("sycl", call->getType()) == "event_command_status");
}

} // namespace sheath::host
