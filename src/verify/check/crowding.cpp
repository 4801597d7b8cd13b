#include "verify/check/crowding.hpp"

#include "verify/check/inquiry.hpp"

namespace sheath::verify {
namespace {

constexpr wide most_places = 65536;
/// Work-items that are tried for each place, since a guard may keep some away.
constexpr wide tries_per_place = 8;

/// How many of the first `most` work-items of a launch, or of its first group, make a write in the first iteration.
wide count_writers(const world &launch, const access &write, valuation values, wide most) {
  llvm::SmallVector<std::pair<term, wide>, 6> axes;
  for (unsigned axis = 0; axis < 3; ++axis)
    axes.emplace_back(launch.first.local[axis], evaluate(launch.items[axis], values));
  for (unsigned axis = 0; axis < 3; ++axis)
    axes.emplace_back(launch.first.group[axis],
                      write.target->space == memory::local ? 1 : evaluate(launch.groups[axis], values));
  for (const term counter : write.counters)
    values[counter] = 0;
  wide count = 0;
  for (wide item = 0; item < most; ++item) {
    wide rest = item;
    for (const auto &[id, extent] : axes) {
      values[id] = rest % std::max<wide>(extent, 1);
      rest /= std::max<wide>(extent, 1);
    }
    if (rest != 0)
      break;
    count += evaluate(write.guard, values);
  }
  return count;
}

} // namespace

bool must_collide(world &launch, const trace &run, const access &write) {
  if (write.kind != use::write || write.copy || write.guard->is_opaque || !write.bytes->is_constant() ||
      write.target->space == memory::anywhere || !launch.approximate.empty())
    return false;
  const wide size = write.bytes->value;
  const wide length = write.target->bytes.exists() ? write.target->bytes->range.high : unbounded;
  const interval starts = intersection(write.offset->range, {0, length - size});
  const wide places = (starts.high - starts.low) / size + 1;
  if (starts.is_empty() || places > most_places)
    return false;
  const term writes = premise_of(launch, run, write);
  const term is_far = launch.first.group[0] * launch.items[0] + launch.first.local[0] >= places;
  return llvm::any_of(std::array{writes && is_far, writes}, [&](term question) {
    solution found = launch.oracle.solve_linear(question);
    return found.is == answer::possible &&
           count_writers(launch, write, std::move(found.values), tries_per_place * places) > places;
  });
}

} // namespace sheath::verify
