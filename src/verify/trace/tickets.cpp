#include "verify/trace/tickets.hpp"

#include "verify/trace/layout.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

constexpr wide longest_step = 16;
constexpr llvm::StringLiteral holder = "the holder of a ticket";

/// What an instruction adds atomically, if that is a small positive constant; otherwise 0.
wide step_of(const llvm::Instruction &instruction) {
  const auto *change = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto *amount = change == nullptr ? nullptr : llvm::dyn_cast<llvm::ConstantInt>(change->getValOperand());
  if (amount == nullptr || (amount->getBitWidth() != 32 && amount->getBitWidth() != 64))
    return 0;
  if (change->getOperation() == llvm::AtomicRMWInst::UIncWrap)
    return amount->isMinusOne() ? 1 : 0;
  return change->getOperation() == llvm::AtomicRMWInst::Add && amount->getValue().ule(longest_step)
             ? amount->getZExtValue()
             : 0;
}

/// The counters that a fact has a claim on, or null.
const region *counters_of(const world &launch, const fact &claimed) {
  if (claimed.is_minor && claimed.owner.exists())
    for (const term part : subterms(claimed.claim))
      if (part->kind == op::apply && launch.terms.declaration_of(part).name == holder)
        return launch.region_in(part->operands[0]);
  return nullptr;
}

bool only_counts_up(world &launch, const trace &run, const region &counters) {
  const wide too_many = power_of_two(40);
  wide each_adds = 0, bytes = 0;
  for (const access &each : run.accesses) {
    if (!each.writes() || (each.target != &counters && each.target != launch.anywhere))
      continue;
    wide amount = step_of(*each.at);
    if (amount == 0 || each.target != &counters || each.scope < abi::scope::device ||
        (bytes != 0 && bytes != each.bytes->value))
      return false;
    bytes = each.bytes->value;
    estimator known(known_at(launch, run, each));
    for (const term round : each.counters)
      amount = std::min(amount * (std::clamp<wide>(known.range(round).high, 0, too_many) + 1), too_many);
    each_adds += amount;
  }
  if (each_adds == 0 || each_adds >= too_many)
    return false;
  term items = launch.terms.constant(1);
  for (unsigned axis = 0; axis < 3; ++axis)
    items = items * launch.groups[axis] * launch.items[axis];
  path start(launch);
  return start.fits(items, {0, power_of_two(8 * static_cast<unsigned>(bytes)) / each_adds});
}

} // namespace

void claim_ticket(path &at, const llvm::Instruction &addition, const region &counters, term offset, term ticket) {
  const interval word = interval::of_signed(bits_of(addition.getType()));
  if (counters.space != memory::global || step_of(addition) == 0 || !word.contains(ticket->range))
    return;
  const identity &self = at.launch.first;
  term_list claims;
  for (const auto [index, id] : llvm::enumerate(llvm::concat<const term>(self.group, self.local))) {
    const unsigned function = at.launch.function_named(
        {.name = holder.str(), .range = interval::of_unsigned(32), .is_opaque = true}, static_cast<unsigned>(index));
    for (wide taken = 0; taken < step_of(addition) && !id->is_constant(); ++taken)
      claims.push_back(
          equal(at.launch.terms.apply(function, {counters.base + offset, wrapped(ticket + taken, word)}), id));
  }
  at.facts.push_back({at.guard, conjoin(at.launch.terms, claims), ticket, true});
}

void settle_tickets(world &launch, trace &run) {
  llvm::DenseMap<const region *, bool> is_sound;
  for (fact &each : run.facts) {
    const region *counters = counters_of(launch, each);
    if (counters == nullptr)
      continue;
    if (!is_sound.contains(counters))
      is_sound[counters] = !run.gap && only_counts_up(launch, run, *counters);
    if (!is_sound[counters])
      each.claim = launch.terms.truth(true);
  }
}

} // namespace sheath::verify
