#include "rules/model/queues.hpp"

#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

// Handles that stand for no object of the model.
enum : unsigned { default_stream, any_blocking_stream, any_stream, first_object };

unsigned handle_of(const host::object &made) { return first_object + made.id; }

bool is_default(const host::object &queue) { return queue.name == "the default queue"; }

/// Whether it is one of CUDA's streams, or one that the portable header keeps in the place of one.
bool is_stream(const step &at, const host::object &queue) {
  return !subject::is_sycl(at) || is_default(queue) || queue.made_by != nullptr;
}

bool is_all_on_device(const host::region &bytes) {
  return !bytes.start.unknown && llvm::all_of(bytes.start.targets, [](const host::target &each) {
    return each.base->where == host::space::device;
  });
}

class tie_finder {
public:
  explicit tie_finder(const subject &program) : program_(program) {
    for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
      const bool has_flags = global_name(call->getDirectCallee()).starts_with("cudaStreamCreateWith") ||
                             name_in("sheath", call->getDirectCallee()).starts_with("create_stream");
      streams_block_ &= !call.in->context().Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM").hasMacroDefinition();
      polls_ |= asks_for_progress(*call.node);
      if (has_flags && call->getNumArgs() > 1)
        streams_block_ &=
            call->getArg(1)->getIntegerConstantExpr(call.in->context()).value_or(llvm::APSInt::get(1)) == 0;
    }
    for (const step *each : program.steps)
      for (const host::target &place : each->kind == action::pin ? each->to.start.targets : each->queue.targets)
        (each->kind == action::pin ? pinned_ : queues_).insert(place.base);
    for (const step *each : program.steps) // a caller's stream may be one that does not block
      if (!program.model.has_main && !subject::is_sycl(*each))
        streams_block_ &= !each->queue.unknown && llvm::all_of(each->queue.targets, [](const host::target &place) {
          return place.base->kind == host::storage::handle;
        });
  }

  ties of(const step &at) {
    ties found{.is_vague = at.kind == action::unknown || polls_};
    if (at.kind == action::call)
      for (const host::object *queue : queues_)
        if (queue->function == at.callee && maker_of(*queue) != nullptr) {
          found.renewed.set(handle_of(*queue));
          found.is_vague |= queue->made_by != nullptr; // this call may not be one that makes it
        }
    if (at.kind == action::loop)
      for (const host::object *queue : queues_)
        if (is_made_in(*queue, at.node))
          found.renewed.set(handle_of(*queue));
    if (at.kind == action::reset || (at.kind == action::wait && at.all_queues) ||
        ((at.kind == action::release || at.kind == action::unpin) && at.blocking)) {
      found.awaited.set(any_stream);
      found.blocks = true;
    } else if (host::is_command(at) || at.kind == action::marker || at.kind == action::wait) {
      tie_to_queue(at, found);
    }
    return found;
  }

private:
  /// The statement that declares a queue as an automatic variable, which is made anew each time.
  const clang::Stmt *local_declaration_of(const host::object &queue) const {
    const routine *maker = program_.code.routine_of(queue.function);
    for (const clang::Stmt *node :
         maker != nullptr ? llvm::ArrayRef(maker->nodes) : llvm::ArrayRef<const clang::Stmt *>())
      if (const auto *declaration = llvm::dyn_cast<clang::DeclStmt>(node))
        for (const clang::Decl *each : declaration->decls())
          if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(each);
              variable != nullptr && variable->hasLocalStorage() && host::plain_name(variable) == queue.name &&
              name_in("sycl", variable->getType()->getAsTagDecl()) == "queue")
            return node;
    return nullptr;
  }

  /// The statement that gives another queue each time that it runs.
  const clang::Stmt *maker_of(const host::object &queue) const {
    const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(queue.made_by);
    return call != nullptr && !is_default(queue) ? call : local_declaration_of(queue);
  }

  bool is_made_in(const host::object &queue, const clang::Stmt *loop) const {
    const clang::Stmt *node = maker_of(queue);
    while (node != nullptr && node != loop)
      node = program_.code.parent_of(*node);
    return node != nullptr;
  }

  /// The portable header's copy waits if one side is ordinary host memory, as CUDA's does.
  bool waits_for_itself(const step &at) const {
    const auto is_ordinary = [&](const host::region &bytes) {
      return !bytes.start.is_wild() && llvm::all_of(bytes.start.targets, [&](const host::target &each) {
        return each.base->where == host::space::host && !pinned_.contains(each.base);
      });
    };
    if (at.kind == action::copy && name_in("sheath", at.callee) == "copy_async")
      return is_ordinary(at.to) || is_ordinary(at.from);
    return at.kind == action::wait ||
           (at.blocking && (subject::is_sycl(at) || !is_all_on_device(at.to) || !is_all_on_device(at.from)));
  }

  void tie_to_queue(const step &at, ties &found) const {
    found.blocks = waits_for_itself(at);
    // CUDA returns from a copy out of ordinary memory once it has staged the bytes.
    found.lingers = !streams_block_ && at.kind == action::copy && !subject::is_sycl(at) && is_all_on_device(at.to) &&
                    !is_all_on_device(at.from) && llvm::none_of(at.from.start.targets, [&](const host::target &each) {
                      return each.base->where == host::space::pinned || pinned_.contains(each.base);
                    });
    for (const host::pointer &event : at.after) {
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
    const host::object *queue = at.queue.only() != nullptr && !at.queue.maybe_null ? at.queue.only()->base : nullptr;
    if (at.queue.is_null() || (queue != nullptr && is_default(*queue)))
      return tie_to_default(found);
    if (!subject::is_sycl(at) || (!at.queue.unknown && llvm::all_of(at.queue.targets, [&](const host::target &each) {
          return is_stream(at, *each.base);
        })))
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

  const subject &program_;
  bool streams_block_ = true;
  bool polls_ = false; ///< which is a wait that the model does not have
  llvm::SetVector<const host::object *> pinned_, queues_;
};

} // namespace

std::vector<ties> find_ties(const subject &program) {
  tie_finder finder(program);
  std::vector<ties> all;
  all.reserve(program.steps.size());
  for (const step *each : program.steps)
    all.push_back(finder.of(*each));
  return all;
}

} // namespace sheath::rules
