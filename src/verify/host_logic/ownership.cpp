#include "verify/host_logic/ownership.hpp"

#include "host/claims.hpp"
#include "host/clashes.hpp"

namespace sheath::verify::host_logic {
namespace {

/// The buffer that both may use, or null. What a caller passes is assumed to overlap nothing else.
const host::target *shared_by(const host::pointer &one, const host::pointer &other) {
  for (const auto &[mine, theirs] : {std::tie(one, other), std::tie(other, one)})
    for (const host::target &each : mine.targets)
      if ((theirs.unknown && each.base->exposed) ||
          llvm::any_of(theirs.targets, [&](const host::target &place) { return place.base == each.base; }))
        return &each;
  return nullptr;
}

/// Whether the program has returned to its caller between the two steps. What that passes is then assumed to be free.
bool spans_calls(const host::clash &each) {
  const host::step *call = &each.command;
  while (call != nullptr && (call->kind != host::action::call || call->function != nullptr || call->node != nullptr))
    call = call->parent;
  const host::step *loop = host::loop_around(each.command);
  return call != nullptr && (!host::is_within(each.later, *call) ||
                             (each.later.index <= each.command.index && loop != nullptr && loop->node == nullptr));
}

std::string action_of(const host::step &at) {
  if (host::is_of_claim(at))
    return "this contract speaks of";
  switch (at.kind) {
  case host::action::launch:
    return "this launch needs";
  case host::action::read:
    return "the host reads";
  case host::action::write:
    return "the host writes";
  case host::action::release:
    return "the host frees";
  case host::action::unknown:
    return "code that is not followed may use";
  default:
    return "this command uses";
  }
}

report::location place_of(const host::step &at) {
  return at.node == nullptr && at.parent != nullptr ? place_of(*at.parent) : host::location_of(at);
}

} // namespace

llvm::DenseSet<const host::object *>
check_ownership(const host::program &model, const host::kernel_permissions &kernels, const parties_by_step &parties) {
  llvm::DenseMap<const clang::Stmt *, party *> claimants;
  for (const auto &[at, each] : parties)
    if (each->kernel == nullptr)
      claimants[at->node] = each;
  llvm::DenseSet<const host::object *> contested;
  std::map<std::pair<unsigned, unsigned>, std::pair<party *, report::finding>> found;
  const auto note = [&](const host::clash &each) {
    const host::target *buffer = shared_by(each.held.start, each.used.start);
    if (buffer == nullptr || is_caller(each.later) ||
        (buffer->base->kind == host::storage::caller && spans_calls(each)))
      return;
    const bool is_claim = host::is_of_claim(each.later);
    for (const host::target &place : llvm::concat<const host::target>(each.held.start.targets, each.used.start.targets))
      contested.insert(place.base);
    party *owner = is_claim ? claimants.lookup(each.later.node) : parties.lookup(&each.later);
    owner = owner != nullptr ? owner : parties.lookup(&each.command);
    if (owner == nullptr || buffer->base->kind == host::storage::handle) // SYCL orders the uses of its own buffers
      return;
    const std::string name = host::name_of(*buffer),
                      holder = each.command.kind == host::action::launch ? "kernel" : "copy or a fill";
    found[{each.command.index, each.later.index}] = {
        owner,
        {"verify.permission",
         each.is_sure ? report::severity::violated : report::severity::undecided,
         action_of(each.later) + " '" + name + "' while a " + holder +
             (each.is_sure ? " still holds" : " may still hold") + " the permission to it; wait for that first",
         is_claim ? owner->where : place_of(each.later),
         {{place_of(each.command), "it goes to the device here"}}}};
  };
  const auto flags =
      host::flags_guarding(model, [](const host::step &each) { return each.kind >= host::action::copy; });
  if (!host::for_each_clash(model, kernels, flags, note)) {
    contested.insert_range(llvm::make_pointer_range(model.objects));
    for (party *each : llvm::make_second_range(parties))
      each->findings = {{"verify.permission", report::severity::undecided,
                         "the program has too many commands to follow the permissions of '" + each->name + "'",
                         each->where}};
  }
  // The first use after each command is enough.
  llvm::DenseSet<unsigned> reported;
  for (const bool is_sure : {true, false})
    for (const auto &[steps, blame] : found)
      if ((blame.second.level == report::severity::violated) == is_sure && reported.insert(steps.first).second)
        blame.first->findings.push_back(blame.second);
  return contested;
}

} // namespace sheath::verify::host_logic
