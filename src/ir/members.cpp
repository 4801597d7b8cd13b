#include "ir/members.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::ir {
namespace {

constexpr llvm::StringLiteral attribute = "sheath-members";

} // namespace

void set_members(llvm::Argument &whole, llvm::ArrayRef<member> members) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const member &each : members)
    out << each.offset << ' ' << each.size << ' ' << each.element_size << ' ' << static_cast<unsigned>(each.kind) << ' '
        << static_cast<unsigned>(each.is_signed) << ' ' << each.name << ';';
  if (!text.empty())
    whole.addAttr(llvm::Attribute::get(whole.getContext(), attribute, text));
}

std::vector<member> members_of(const llvm::Argument &whole) {
  llvm::StringRef text =
      whole.getParent()->getAttributes().getParamAttr(whole.getArgNo(), attribute).getValueAsString();
  const auto next = [&](char end) {
    const llvm::StringRef word = text.split(end).first;
    text = text.split(end).second;
    return word;
  };
  const auto number = [&] {
    std::uint32_t value = 0;
    llvm::to_integer(next(' '), value);
    return value;
  };
  std::vector<member> members;
  while (!text.empty()) {
    member &made = members.emplace_back();
    made.offset = number();
    made.size = number();
    made.element_size = number();
    made.kind = static_cast<abi::argument_kind>(number());
    made.is_signed = number() != 0;
    made.name = next(';');
  }
  return members;
}

} // namespace sheath::ir
