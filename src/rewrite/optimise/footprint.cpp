#include "rewrite/optimise/footprint.hpp"

#include "host/kernels.hpp"
#include "host/shapes.hpp"
#include "verify/host_launches.hpp"
#include "verify/term/estimator.hpp"
#include "verify/trace/trace.hpp"

namespace sheath::rewrite::optimise {
namespace {

using verify::term;

std::optional<extent> extent_of(const host::region &bytes) {
  const host::target *place = bytes.start.only();
  if (host::is_whole_object(bytes))
    return extent{place->base, {0, host::constant_of(bytes.size).value_or(host::unbounded)}};
  if (place == nullptr || !host::constant_of(place->offset) || !host::constant_of(bytes.size))
    return std::nullopt;
  const host::byte_range range = host::bounds_of(*place, bytes.size);
  return range.begin >= 0 && range.end <= host::constant_of(place->extent) ? std::optional(extent{place->base, range})
                                                                           : std::nullopt;
}

bool may_trap(const ir::kernel &kernel) {
  return llvm::any_of(llvm::instructions(*kernel.function), llvm::IsaPred<llvm::UnreachableInst>);
}

/// Joins the extents that meet.
std::vector<extent> merged(std::vector<extent> parts) {
  llvm::sort(parts, [](const extent &a, const extent &b) {
    return std::tie(a.base->id, a.bytes) < std::tie(b.base->id, b.bytes);
  });
  std::vector<extent> whole;
  for (const extent &each : parts)
    if (!whole.empty() && whole.back().base == each.base && whole.back().bytes.end >= each.bytes.begin)
      whole.back().bytes.end = std::max(whole.back().bytes.end, each.bytes.end);
    else
      whole.push_back(each);
  return whole;
}

class launch_prover {
public:
  launch_prover(const step &at, const ir::kernel &kernel, const verify::launch &facts)
      : at_(at), kernel_(kernel), world_(kernel, facts, verify::assuming::nothing),
        trace_(verify::explore(kernel, world_, world_.bind(kernel, facts),
                               {.takes_annotations = false, .trusts_shared_reads = false})) {}

  std::optional<footprint> run() {
    footprint found;
    for (const verify::access &each : trace_.accesses) {
      const auto starts = starts_of(each);
      if (!starts)
        return std::nullopt;
      if (!each.writes() || each.target->space == verify::memory::own || each.target->space == verify::memory::local)
        continue;
      const extent written{
          object_of(*each.target),
          {static_cast<std::int64_t>(starts->low), static_cast<std::int64_t>(starts->high + each.bytes->value)}};
      if (written.base == nullptr)
        return std::nullopt;
      found.possible.push_back(written);
      if (each.kind == verify::use::write && each.counters.empty() && reaches_all(each, *starts))
        found.certain.push_back(written);
    }
    if (trace_.gap || world_.terms.is_spoiled())
      return std::nullopt;
    return footprint{merged(std::move(found.possible)), merged(std::move(found.certain))};
  }

private:
  const host::object *object_of(const verify::region &memory) const {
    const auto *formal = llvm::dyn_cast_or_null<llvm::Argument>(memory.origin);
    for (const host::argument &passed : at_.launch->arguments)
      if (formal != nullptr && passed.address.only() != nullptr &&
          host::parameter_for(kernel_, *at_.launch, passed) == formal->getArgNo())
        return passed.address.only()->base;
    return nullptr;
  }

  /// Bounds on where an access starts, if it is proved to lie in its buffer.
  std::optional<verify::interval> starts_of(const verify::access &use) {
    const term length = use.target->bytes;
    if (length == term() || !length->is_constant() || !use.bytes->is_constant())
      return std::nullopt;
    const verify::interval inside{0, length->value - use.bytes->value};
    const auto facts = llvm::ArrayRef(trace_.facts).take_front(use.facts);
    const verify::interval starts = verify::estimator(verify::known_under(world_, facts, use.guard)).range(use.offset);
    if (inside.contains(starts))
      return starts.is_empty() ? inside : starts;
    const term outside = use.guard && !within(use.offset, inside);
    if (!world_.oracle.refutes(outside && verify::context_of(world_, facts, {outside})))
      return std::nullopt;
    return inside;
  }

  /// Whether for each element in `starts` some work-item makes the access there. That work-item is guessed by reading
  /// the offset as a number whose digits are the ids, and the guess is then proved.
  bool reaches_all(const verify::access &write, verify::interval starts) {
    const verify::wide size = write.bytes->value;
    if ((starts.high - starts.low) % size != 0)
      return false;
    const term place =
        world_.terms.symbol({.name = "element", .range = {0, (starts.high - starts.low) / size}}) * size + starts.low;
    verify::polynomial digits(write.offset);
    llvm::stable_sort(digits.parts, [](const auto &a, const auto &b) { return a.second > b.second; });
    llvm::DenseMap<term, term> guesses;
    term rest = place - digits.constant;
    for (const auto &[id, weight] : digits.parts) {
      if (weight < 1)
        return false;
      guesses[id] = quotient(rest, weight);
      rest = modulo(rest, weight);
    }

    verify::substitution guessed;
    term exists = world_.terms.truth(true);
    for (const auto &[ids, counts] :
         {std::pair(world_.first.group, world_.groups), {world_.first.local, world_.items}}) {
      for (const auto [id, count] : llvm::zip(ids, counts)) {
        const term guess = guesses.lookup_or(id, world_.terms.constant(0));
        exists = exists && guess >= 0 && guess < count;
        if (id->kind == verify::op::symbol)
          guessed.set(id, guess);
      }
    }
    const term miss = !(exists && guessed(write.guard) && equal(guessed(write.offset), place));
    return miss->is_false() || world_.oracle.solve_linear(miss).is == verify::answer::impossible;
  }

  const step &at_;
  const ir::kernel &kernel_;
  verify::world world_;
  verify::trace trace_;
};

} // namespace

std::optional<footprint> footprint_of(survey &program, const step &command) {
  if (command.kind != action::launch) {
    const auto written = extent_of(command.to);
    if (!written || (command.kind == action::copy && !extent_of(command.from) && !command.from.start.is_wild()))
      return std::nullopt;
    return footprint{{*written}, {*written}};
  }
  const ir::kernel *kernel = program.kernels().kernel_of(command);
  if (kernel == nullptr || program.kernels().has_output(command) || may_trap(*kernel) ||
      !host::has_plain_shape(*command.launch))
    return std::nullopt;
  const verify::launch facts = verify::facts_of(command, *kernel);
  if (!facts.assumes.empty())
    return std::nullopt;
  return launch_prover(command, *kernel, facts).run();
}

} // namespace sheath::rewrite::optimise
