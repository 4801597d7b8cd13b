#include "host/claims.hpp"

#include "host/interpret/interpreter.hpp"

namespace sheath::host {

using frontend::contract::claim_kinds;

bool is_of_claim(const step &at) { return plain_name(at.callee) == frontend::contract::claim_function; }

std::optional<claim> claim_at(const step &at) {
  if (at.kind != action::library || !is_of_claim(at))
    return std::nullopt;
  const auto code = static_cast<std::uint64_t>(at.value->value);
  return claim{code / claim_kinds, static_cast<claim_kind>(code % claim_kinds)};
}

void interpreter::emit_claim(const invocation &call, const term *code, kernel_launch given) {
  for (argument &each : given.arguments)
    if (each.is_pointer)
      each.address = (emit_for(action::read, call).from = span(each.address, nullptr)).start;
  given.conditions = now_.path;
  step &made = emit_for(action::library, call);
  made.value = code;
  made.launch = std::make_shared<kernel_launch>(std::move(given));
}

std::optional<value> interpreter::call_claim(const invocation &call) {
  if (call.name() != frontend::contract::claim_function || call.arguments.empty() ||
      !constant_of(call.arguments[0].number))
    return std::nullopt;
  kernel_launch given;
  for (const auto [index, each] : llvm::enumerate(llvm::drop_begin(call.arguments)))
    given.arguments.push_back({.parameter = static_cast<unsigned>(index),
                               .number = each.number,
                               .is_pointer = each.address.has_value(),
                               .address = each.address.value_or(pointer{})});
  emit_claim(call, call.arguments[0].number, std::move(given));
  return value{};
}

/// Repeats the claim that the running function started with.
void interpreter::emit_exit_claim() {
  const auto entry = llvm::find_if(
      *steps_, [](const step &each) { return claim_at(each).value_or(claim{}).kind == claim_kind::entry; });
  if (entry != steps_->end())
    emit_claim({.node = entry->node, .callee = entry->callee}, terms_.constant(entry->value->value + 1),
               *entry->launch);
}

} // namespace sheath::host
