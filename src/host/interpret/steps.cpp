// Recording steps, and the control flow between them.
#include "host/interpret/interpreter.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::host {

/// The reference lasts until the next step is emitted.
step &interpreter::emit(action kind, const clang::Stmt *node) {
  step made{.kind = kind, .node = node, .function = here().function};
  if (!now_.live)
    return discarded_ = std::move(made);
  now_.live = kind != action::stop;
  return steps_->emplace_back(std::move(made));
}

region interpreter::span(pointer start, const term *size, const clang::Expr *written_as) {
  for (target &each : start.targets) {
    const contents *bytes = now_.find(instance_of(each));
    each.extent = bytes == nullptr ? nullptr : bytes->extent;
  }
  return {std::move(start), as_size(size), written_as};
}

std::vector<step> interpreter::record(action_body body) {
  std::vector<step> recorded;
  const llvm::SaveAndRestore outer(steps_, &recorded);
  if (body)
    body();
  return recorded;
}

void interpreter::fork(const clang::Stmt *node, const term *condition, action_body if_true, action_body if_false) {
  if (!now_.live)
    return;
  if (const auto known = constant_of(condition)) {
    if (const action_body taken = *known != 0 ? if_true : if_false)
      taken();
    return;
  }
  const std::size_t shared = now_.path.size();
  state other = now_;
  now_.path.push_back(condition);
  std::vector<step> body = record(if_true);
  std::swap(now_, other);
  now_.path.push_back(terms_.negation(condition));
  std::vector<step> otherwise = record(if_false);

  // That a check for errors has not stopped the program says nothing of the program's own values.
  bool checks_error = true, jumps = false;
  for_each_symbol(condition, [&](const term &each) { checks_error &= outcomes_.contains(&each); });
  if (checks_error)
    for_each_step(now_.live ? body : otherwise, [&](const step &each) { jumps |= arrivals_.contains(each.label); });
  const bool stopped = checks_error && now_.live != other.live && !jumps;
  const bool ended = !now_.live && !other.live;
  now_ = join(std::move(other), now_, terms_);
  if (stopped && now_.path.size() == shared + 1)
    now_.path.pop_back();

  now_.live = true;
  step &branch = emit(action::branch, node);
  branch.value = condition;
  branch.checks_error = checks_error;
  branch.body = std::move(body);
  branch.otherwise = std::move(otherwise);
  now_.live = !ended;
}

void interpreter::maybe(const clang::Stmt *node, action_body body) {
  fork(node, terms_.symbol("a choice", truth_type), body);
}

void interpreter::jump(destination to, const clang::Stmt *node) {
  for (std::size_t each = cleanups_.size(); each > to.depth && now_.live; --each)
    clean_up(cleanup(cleanups_[each - 1]));
  if (!now_.live)
    return;
  emit(action::jump, node).label = to.label;
  const auto [arrived, is_first] = arrivals_.try_emplace(to.label, now_);
  if (!is_first)
    arrived->second = join(std::move(arrived->second), now_, terms_);
  now_.live = false;
}

void interpreter::land(destination at, const clang::Stmt *node) {
  if (auto arrived = arrivals_.extract(at.label)) {
    now_ = join(std::move(arrived.mapped()), now_, terms_);
    emit(action::landing, node).label = at.label;
  }
}

void interpreter::scope(action_body body) {
  const std::size_t depth = cleanups_.size();
  body();
  while (cleanups_.size() > depth) {
    const cleanup ended = std::move(cleanups_.back());
    cleanups_.pop_back();
    clean_up(ended);
  }
}

void interpreter::full_expression(action_body body) {
  const std::size_t depth = cleanups_.size();
  body();
  for (std::size_t each = cleanups_.size(); each > depth; --each) {
    if (!cleanups_[each - 1].is_temporary)
      continue;
    const cleanup ended = cleanups_[each - 1];
    cleanups_.erase(cleanups_.begin() + static_cast<std::ptrdiff_t>(each) - 1);
    clean_up(ended);
  }
}

void interpreter::clean_up(const cleanup &ended) {
  if (!now_.live)
    return;
  const llvm::SaveAndRestore owner(here().function, ended.function);
  const llvm::SaveAndRestore file(here().context, ended.function ? &ended.function->getASTContext() : here().context);
  if (ended.finaliser != nullptr)
    invoke({.node = ended.node, .callee = ended.finaliser, .arguments = {{.address = ended.address}}});
  destroy(ended.address, ended.type, ended.node);
  release(ended.address, ended.node);
}

} // namespace sheath::host
