#include "rewrite/fuse/joining.hpp"

#include "verify/fusion/questions.hpp"

namespace sheath::rewrite::fuse {
namespace {

constexpr std::size_t most_launches = 32;
// The least that SYCL promises of a device.
constexpr std::int64_t most_captured_bytes = 1024;
constexpr std::int64_t most_local_bytes = 32768;
// A launch between these sizes runs for a while, yet leaves most of a large GPU idle.
constexpr std::int64_t fewest_busy_items = 1 << 14;
constexpr std::int64_t fewest_filling_items = 1 << 17;

/// Whether each chain of calls that reaches one goes on to the other.
bool run_in_pairs(const launch &earlier, const launch &later) {
  if (earlier.runs.size() != later.runs.size())
    return false;
  for (std::size_t chain = 1; chain < earlier.runs.size(); ++chain)
    if (std::max(earlier.runs[chain - 1]->index, later.runs[chain - 1]->index) >
        std::min(earlier.runs[chain]->index, later.runs[chain]->index))
      return false;
  return true;
}

bool is_in_order(const host::step *launch) {
  return !launch->queue.unknown && !launch->queue.targets.empty() &&
         llvm::all_of(launch->queue.targets, [](const host::target &each) { return each.base->in_order; });
}

bool has_equal_numbers(const host::step *one, const host::step *other) {
  const host::kernel_launch &a = *one->launch, &b = *other->launch;
  const bool is_known =
      !llvm::is_contained(a.items, nullptr) && (a.range_dimensions != 0 || !llvm::is_contained(a.group_size, nullptr));
  return is_known && a.items == b.items && a.group_size == b.group_size && a.range_dimensions == b.range_dimensions;
}

/// Equal text gives equal values, since neither launch is moved past a change of what it reads.
bool has_equal_geometry(knowledge &known, const launch &one, const launch &other) {
  if (one.method != other.method)
    return false;
  return known.read_alike(one.geometry, other.geometry) || std::ranges::equal(one.runs, other.runs, has_equal_numbers);
}

bool takes_same_item(knowledge &known, const launch &one, const launch &other) {
  const clang::CXXMethodDecl &a = *one.kernel->getCallOperator(), &b = *other.kernel->getCallOperator();
  if (a.getNumParams() != b.getNumParams() || a.getNumParams() == 0)
    return a.getNumParams() == b.getNumParams();
  if (one.kernel->isGenericLambda() || other.kernel->isGenericLambda())
    return one.kernel->isGenericLambda() == other.kernel->isGenericLambda() &&
           known.read_alike(one.geometry, other.geometry);
  return one.context->hasSameUnqualifiedType(a.getParamDecl(0)->getType().getNonReferenceType(),
                                             b.getParamDecl(0)->getType().getNonReferenceType());
}

std::int64_t captured_bytes(const launch &each) {
  return each.context->getTypeSizeInChars(each.kernel->getType()).getQuantity();
}

/// More than the limit, if it is not a constant.
std::int64_t local_bytes(const launch &each) {
  std::int64_t most = 0;
  for (const host::step *chain : each.runs) {
    std::int64_t bytes = 0;
    for (const host::argument &passed : chain->launch->arguments)
      for (const host::target &place : passed.address.targets)
        if (place.base->where == host::space::local)
          bytes += llvm::alignTo(host::constant_of(place.extent).value_or(most_local_bytes + 1), 16);
    most = std::max(most, bytes);
  }
  return most;
}

std::int64_t total(const run &launches, std::int64_t (*measure)(const launch &)) {
  std::int64_t sum = 0;
  for (const launch *each : launches)
    sum += measure(*each);
  return sum;
}

bool has_accessors(const run &launches) {
  return llvm::any_of(launches, [](const launch *each) { return !each->accessors.empty(); });
}

bool half_fills_a_gpu(const host::step *chain) {
  std::int64_t items = 1;
  for (const host::term *extent : chain->launch->items) {
    const std::int64_t count = extent != nullptr ? host::constant_of(extent).value_or(0) : 0;
    items *= std::clamp<std::int64_t>(count, 0, fewest_filling_items);
  }
  return items >= fewest_busy_items && items < fewest_filling_items;
}

std::set<const host::object *> objects_of(const run &launches) {
  std::set<const host::object *> objects;
  for (const launch *each : launches)
    for (const host::step *chain : each->runs)
      for (const host::argument &passed : chain->launch->arguments)
        for (const host::target &place : passed.address.targets)
          objects.insert(place.base);
  return objects;
}

/// A recorded sequence overlaps such launches, such as reductions of different arrays. Fused, they would take turns.
bool are_faster_apart(const run &earlier, const run &later) {
  if (!has_accessors(earlier) || !has_accessors(later) || !llvm::all_of(later.front()->runs, half_fills_a_gpu))
    return false;
  const std::set<const host::object *> first = objects_of(earlier);
  return llvm::none_of(objects_of(later), [&](const host::object *each) { return first.contains(each); });
}

} // namespace

obstacle mismatch_between(knowledge &known, const run &earlier, const run &later) {
  const launch &one = *earlier.back(), &other = *later.front();
  if (!run_in_pairs(one, other))
    return "one of them may run without the other";
  if (!known.read_alike(one.queue, other.queue))
    return "they may go to different queues";
  if (!llvm::all_of(one.runs, is_in_order) || !llvm::all_of(other.runs, is_in_order))
    return "their queue is not known to be in order";
  if (!has_equal_geometry(known, one, other))
    return "their geometries differ";
  if (!takes_same_item(known, one, other))
    return "their lambdas take different parameters";
  if (earlier.size() + later.size() > most_launches ||
      total(earlier, captured_bytes) + total(later, captured_bytes) > most_captured_bytes)
    return "the fused kernel would be too large";
  if (has_accessors(earlier) && has_accessors(later) &&
      total(earlier, local_bytes) + total(later, local_bytes) > most_local_bytes)
    return "together they may need more local memory than a device has";
  if (are_faster_apart(earlier, later))
    return "they share no buffer and neither fills a GPU, so they are faster side by side";
  return std::nullopt;
}

obstacle join_prover::hazard_between(const run &earlier, const run &later) {
  for (const launch *one : llvm::reverse(earlier)) {
    for (const launch *other : later) {
      const auto [answer, is_new] = answers_.try_emplace({one, other});
      if (is_new)
        answer->second = prove(*one, *other);
      if (answer->second)
        return answer->second;
    }
  }
  return std::nullopt;
}

obstacle join_prover::prove(const launch &earlier, const launch &later) {
  const auto kernel_of = [&](const launch &each) { return "the kernel of " + known_.line_of(each.text); };
  for (const auto [one, other] : llvm::zip_equal(earlier.runs, later.runs)) {
    verify::footprint *first = known_.footprint_of(*one), *second = known_.footprint_of(*other);
    for (const auto &[kernel, own, partner] :
         {std::tuple(first, &earlier, &later), std::tuple(second, &later, &earlier)}) {
      if (kernel == nullptr)
        return kernel_of(*own) + " could not be read";
      if (!kernel->gap.empty())
        return kernel_of(*own) + " has " + kernel->gap;
      const bool keeps_attributes = known_.text(partner->attributes).empty() ||
                                    known_.read_alike(own->attributes, partner->attributes) ||
                                    (known_.text(own->attributes).empty() && !kernel->uses_sub_groups);
      if (!keeps_attributes)
        return kernel_of(*own) + " needs other attributes";
    }
    if (const std::optional<verify::crossing> found = verify::crossing_between(*first, *second)) {
      if (found->object == nullptr)
        return "one of their pointers may point into any buffer";
      return "bytes of " + quoted(*found->object) + " that one of the kernels of " + known_.line_of(earlier.text) +
             " and " + known_.line_of(later.text) + " writes may be touched by a different work-item of the other";
    }
    if (!first->meets_in_full())
      return "some work-items of " + kernel_of(earlier) + " may skip a barrier or a shuffle that others reach";
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::fuse
