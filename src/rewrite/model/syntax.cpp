#include "rewrite/model/syntax.hpp"

namespace sheath::rewrite::model {

llvm::ArrayRef<expression> expression::arguments() const {
  return kind == form::index ? llvm::ArrayRef(parts).drop_front() : llvm::ArrayRef<expression>();
}

llvm::StringRef expression::root() const {
  if (kind == form::index || kind == form::cell_index || kind == form::field)
    return parts.front().root();
  return kind == form::name ? text : "";
}

std::string expression::dotted_name() const {
  const expression &named = kind == form::index ? parts.front() : *this;
  if (named.kind != form::field || named.parts.front().kind == form::index)
    return named.kind == form::name ? named.text.str() : "";
  return named.parts.front().dotted_name() + "." + named.text.str();
}

bool expression::is_empty_literal() const {
  return (kind == form::matrix && parts.empty()) || (kind == form::text && text.size() == 2);
}

void for_each_part(const expression &whole, llvm::function_ref<void(const expression &)> visit) {
  visit(whole);
  for (const expression &part : whole.parts)
    for_each_part(part, visit);
}

void for_each_statement(const block &body, llvm::function_ref<void(const statement &)> visit) {
  for (const statement &each : body) {
    visit(each);
    for (const arm &inner : each.arms)
      for_each_statement(inner.body, visit);
  }
}

void for_each_expression(const block &body, llvm::function_ref<void(const expression &)> visit) {
  for_each_statement(body, [&](const statement &each) {
    for (const expression &target : each.targets)
      for_each_part(target, visit);
    if (each.value)
      for_each_part(*each.value, visit);
    for (const arm &inner : each.arms)
      if (inner.condition)
        for_each_part(*inner.condition, visit);
  });
}

const function *function_named(const program &all, llvm::StringRef name) {
  const auto found = llvm::find_if(all, [&](const function &each) { return each.name == name; });
  return found != all.end() ? &*found : nullptr;
}

llvm::StringRef builtin_called(const expression &call, const function &caller, const program &all) {
  const expression &named = call.kind == form::index ? call.parts.front() : call;
  const bool is_builtin =
      named.kind == form::name && !caller.variables.contains(named.text) && function_named(all, named.text) == nullptr;
  return is_builtin ? named.text : "";
}

} // namespace sheath::rewrite::model
