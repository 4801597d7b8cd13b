#include "verify/trace/members.hpp"

namespace sheath::verify {
namespace {

constexpr wide typical_member = 3;

std::vector<ir::member> members_of(const region &whole) {
  const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(whole.origin);
  return whole.holds_argument && formal != nullptr ? ir::members_of(*formal) : std::vector<ir::member>();
}

} // namespace

std::optional<ir::member> member_at(const region &whole, std::uint64_t offset) {
  for (ir::member &each : members_of(whole))
    if (each.offset == offset)
      return std::move(each);
  return std::nullopt;
}

term integer_member(world &launch, const region &whole, std::uint64_t offset, unsigned bytes) {
  const std::pair key(&whole, offset);
  if (const auto own = launch.members.contains(key) ? std::nullopt : member_at(whole, offset);
      own && own->kind == abi::argument_kind::value && own->size == bytes && bytes <= 8)
    launch.members[key] = {
        launch.terms.symbol(
            {.name = own->name, .range = interval::of_word(8 * bytes, own->is_signed), .typical = typical_member}),
        bytes};
  const member known = launch.members.lookup(key);
  return known.bytes == bytes ? known.value : term();
}

term member_named(world &launch, llvm::StringRef name) {
  for (const region &whole : launch.regions)
    for (const ir::member &each : members_of(whole))
      if (each.name == name && each.kind == abi::argument_kind::value)
        return integer_member(launch, whole, each.offset, each.size);
  return {};
}

} // namespace sheath::verify
