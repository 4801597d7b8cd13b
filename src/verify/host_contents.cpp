#include "verify/host_contents.hpp"

#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

namespace sheath::verify {
namespace {

using host::action;
using host::step;

/// Contents are followed back through this many.
constexpr unsigned most_copies = 3;

bool may_write(const host::kernel_launch &launch, const host::argument &passed) {
  if (launch.kernel == nullptr || launch.closure != nullptr || passed.parameter >= launch.kernel->getNumParams())
    return true;
  const clang::QualType type = launch.kernel->getParamDecl(passed.parameter)->getType();
  return !type->isPointerType() || !type->getPointeeType().isConstQualified();
}

/// Whether a step belongs to a call that fills a buffer from outside: all at once, or an element in each round.
bool takes_input(const step &at) {
  const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(at.node);
  const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr)
    return false;
  const llvm::StringRef name = callee->getIdentifier() != nullptr ? callee->getName() : "";
  return name == "fread" || name == "read" || name == "pread" ||
         ((name.ends_with("scanf") || callee->getOverloadedOperator() == clang::OO_GreaterGreater) &&
          host::loop_around(at) != nullptr);
}

/// Whether each round of `loop` that gets to `at` has made its buffer anew by `allocation`.
bool renews(const step &allocation, const step &loop, const step &at) {
  const step *outer = allocation.parent;
  while (outer != nullptr && outer->kind == action::call)
    outer = outer->parent;
  return allocation.kind == action::allocate && allocation.index < at.index && host::is_within(allocation, loop) &&
         host::is_within(at, *outer);
}

} // namespace

host_contents::host_contents(const host::program &model) {
  host::for_each_step(model.steps, [&](const step &each) {
    const auto note = [&](const host::pointer &address) {
      for (const host::target &place : address.targets)
        uses_[place.base].push_back(&each);
    };
    if (each.launch != nullptr) {
      for (const host::argument &passed : each.launch->arguments)
        if (may_write(*each.launch, passed))
          note(passed.address);
    } else if (each.kind == action::read) {
      note(each.from.start);
    } else if (llvm::is_contained({action::allocate, action::write, action::copy, action::fill}, each.kind)) {
      note(each.to.start);
    }
  });
}

filling host_contents::before(const step &at, const host::pointer &address, unsigned copies) const {
  filling all = address.unknown || copies > most_copies ? filling::computed : filling::anything;
  for (const host::target &place : address.targets)
    if (all != filling::computed)
      all = place.earlier ? filling::computed : std::max(all, before(at, *place.base, copies));
  return all;
}

filling host_contents::before(const step &at, const host::object &buffer, unsigned copies) const {
  const bool is_callers = buffer.kind == host::storage::caller;
  if (!is_callers && (buffer.exposed || buffer.read_only ||
                      (buffer.kind == host::storage::global && buffer.where != host::space::host)))
    return filling::computed;
  const auto known = uses_.find(&buffer);
  if (known == uses_.end())
    return filling::anything;

  // Later steps come first too, in the loops that carry the buffer from round to round. A caller brings its own.
  const step *carrier = nullptr;
  for (const step *loop = host::loop_around(at); loop != nullptr; loop = host::loop_around(*loop)) {
    if ((is_callers && loop->parent == nullptr) ||
        llvm::any_of(known->second, [&](const step *each) { return renews(*each, *loop, at); }))
      break;
    carrier = loop;
  }

  filling held = filling::anything;
  for (const step *each : known->second) {
    if (each->kind == action::allocate ||
        (each->index >= at.index && (carrier == nullptr || !host::is_within(*each, *carrier))))
      continue;
    const bool is_input = each->launch == nullptr && takes_input(*each);
    if (each->kind == action::read) { // it may be a test that turns bad input away
      held = held == filling::anything && !is_input ? filling::computed : held;
      continue;
    }
    const bool is_zero = host::constant_of(each->value) == 0 || host::real_of(each->value) == 0.0;
    const filling put = each->kind == action::copy ? before(*each, each->from.start, copies + 1)
                        : is_input                 ? filling::anything
                        : is_zero                  ? filling::zeros
                                                   : filling::computed;
    const bool replaces = each->index < at.index && (is_input || host::is_whole_object(each->to));
    held = replaces ? put : std::max(held, put);
  }
  return held;
}

} // namespace sheath::verify
