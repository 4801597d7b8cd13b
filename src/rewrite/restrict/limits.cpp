#include "rewrite/restrict/limits.hpp"

#include "host/kernels.hpp"
#include "host/syntax.hpp"
#include "verify/conduct.hpp"
#include "verify/host_launches.hpp"

namespace sheath::rewrite::restricting {
namespace {

using optimise::step;

/// By the index of the capture.
using limits = std::map<unsigned, verify::argument_limit>;

bool may_need_limits(const step &at) {
  const auto is_open = [](const host::argument &each) {
    return each.number != nullptr && each.number->kind == host::op::symbol && each.number->type.is_signed &&
           !each.number->type.is_float && each.number->fact == nullptr;
  };
  return at.launch != nullptr && at.launch->closure != nullptr && at.launch->closure->isLambda() &&
         llvm::all_of(at.launch->items, host::constant_of) && llvm::any_of(at.launch->arguments, is_open);
}

limits limits_at(optimise::survey &program, const step &at) {
  limits found;
  const ir::kernel *kernel = program.kernels().kernel_of(at);
  if (kernel == nullptr)
    return found;
  const clang::ASTContext &context = at.launch->closure->getASTContext();
  for (const verify::argument_limit &each : verify::limits_of(*kernel, verify::facts_of(at, *kernel)))
    for (const clang::FieldDecl *field : at.launch->closure->fields())
      if (context.getFieldOffset(field) == 8 * kernel->parameters[each.parameter].closure_offset &&
          field->getType()->isBuiltinType())
        found[field->getFieldIndex()] = each;
  return found;
}

/// What every run of a launch needs.
limits common_limits(optimise::survey &program, const site &launch) {
  limits common = limits_at(program, launch.first());
  for (const step *each : llvm::drop_begin(launch.steps)) {
    const limits others = common.empty() ? limits() : limits_at(program, *each);
    std::erase_if(common, [&](const auto &entry) {
      const auto other = others.find(entry.first);
      return other == others.end() || other->second.lowest != entry.second.lowest ||
             other->second.highest != entry.second.highest;
    });
  }
  return common;
}

const clang::LambdaExpr *lambda_in(const clang::Stmt *code, const clang::CXXRecordDecl &closure) {
  return llvm::cast_if_present<clang::LambdaExpr>(host::find_in(code, [&](const clang::Stmt &node) {
    const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(&node);
    return lambda != nullptr && lambda->getLambdaClass() == &closure;
  }));
}

std::optional<edit> checked_capture(const clang::LambdaExpr &lambda, unsigned index,
                                    const verify::argument_limit &limit, const clang::ASTContext &context) {
  const clang::LambdaCapture &capture = lambda.capture_begin()[index];
  const auto number = [](std::int64_t value) {
    return value == INT64_MIN ? "-" + std::to_string(INT64_MAX) + " - 1" : std::to_string(value);
  };
  const std::string name = capture.getCapturedVar()->getNameAsString();
  const std::string range = ", " + number(limit.lowest) + ", " + number(limit.highest) + ")";
  const std::string reason = "the launch checks " + name + ": outside this range, the kernel's arithmetic overflows";
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(capture.getCapturedVar());
  if (variable == nullptr || variable->isParameterPack())
    return std::nullopt;
  if (lambda.isInitCapture(&capture)) {
    const std::optional<span> value = span_of(variable->getInit()->getSourceRange(), context);
    if (!value || variable->getInitStyle() != clang::VarDecl::CInit)
      return std::nullopt;
    return edit{*value, {"sheath::within(", *value, range}, reason};
  }
  const std::optional<span> place =
      span_of(capture.isExplicit() ? capture.getLocation() : lambda.getIntroducerRange().getEnd(), context);
  if (!place)
    return std::nullopt;
  const std::string text = name + " = sheath::within(" + name + range;
  return capture.isExplicit() ? edit{*place, {text}, reason} : edit{place->front(), {", " + text}, reason};
}

} // namespace

void limit_arguments(optimise::survey &program, changes &wanted) {
  for (const site &launch : program.sites(may_need_limits)) {
    const clang::LambdaExpr *lambda = lambda_in(launch.first().node, *launch.first().launch->closure);
    if (lambda == nullptr || launch.first().function->isTemplateInstantiation())
      continue;
    for (const auto &[index, limit] : common_limits(program, launch))
      if (std::optional<edit> made = checked_capture(*lambda, index, limit, launch.first().function->getASTContext())) {
        wanted.findings.push_back(
            {"restrict.limit", report::severity::note, made->reason, program.files().locate(made->where)});
        wanted.edits.push_back(std::move(*made));
      }
  }
}

} // namespace sheath::rewrite::restricting
