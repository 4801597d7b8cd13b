// Turning the record of a failed check into a message.
#include "guards/guards.hpp"

#include <cinttypes>
#include <cstdio>

namespace sheath::runtime::guards {
namespace {

std::int64_t index_at(std::uint64_t offset, const abi::region &indexed) {
  const auto bytes = static_cast<std::int64_t>(offset), size = static_cast<std::int64_t>(indexed.element_size);
  return bytes / size - (bytes % size < 0 ? 1 : 0);
}

std::int64_t index_of(const abi::failed_check &failed, const abi::region &indexed, const abi::bounds &limits) {
  if ((failed.tag & abi::tag_of_sign) != 0)
    return static_cast<std::int32_t>(failed.position - limits.elements_before);
  return (failed.tag & abi::tag_of_index) != 0 ? static_cast<std::int64_t>(failed.position)
                                               : index_at(failed.position - limits.before, indexed);
}

struct phrase {
  char letters[200] = {};
};

phrase work_item_of(const abi::failed_check &failed) {
  phrase text;
  const auto &[x, y, z] = failed.work_item;
  if (y == 0 && z == 0)
    std::snprintf(text.letters, sizeof text.letters, "%" PRIu64, x);
  else
    std::snprintf(text.letters, sizeof text.letters, "(x %" PRIu64 ", y %" PRIu64 ", z %" PRIu64 ")", x, y, z);
  return text;
}

phrase what_exists(const abi::region &indexed, abi::bounds limits) {
  phrase text;
  const auto is = [&](abi::bounds reason) { return limits.size == 0 && limits.before == reason.before; };
  if (is(abi::null_bounds))
    std::snprintf(text.letters, sizeof text.letters, "%.60s is null", indexed.name);
  else if (is(abi::freed_bounds))
    std::snprintf(text.letters, sizeof text.letters, "%.60s has been freed", indexed.name);
  else if (limits.before == 0)
    std::snprintf(text.letters, sizeof text.letters, "%.60s has %" PRId64 " elements", indexed.name,
                  index_at(limits.size, indexed));
  else
    std::snprintf(text.letters, sizeof text.letters, "the indices of %.60s run from %" PRId64 " to %" PRId64,
                  indexed.name, -index_at(limits.before, indexed), index_at(limits.size - limits.before, indexed) - 1);
  return text;
}

status describe(const abi::failed_check &failed) {
  const abi::guards &guards = *failed.code->guarded;
  const abi::check_site &site =
      guards.sites[(failed.tag & ~(abi::tag_of_index | abi::tag_of_sign)) >> abi::region_bits];
  const std::uint32_t number = failed.tag % (1U << abi::region_bits);
  const abi::region &indexed = guards.regions[number];
  const abi::bounds limits = number < guards.pointer_count ? failed.limits : abi::bounds{0, indexed.bytes};
  const std::int64_t index = index_of(failed, indexed, limits);
  phrase size;
  if (site.bytes != 0 && site.bytes != indexed.element_size)
    std::snprintf(size.letters, sizeof size.letters, "%u bytes at ", site.bytes);
  return fail_at({site.file, site.line}, status::kernel,
                 "out of bounds in kernel %.100s: work-item %s %s %s%.60s[%" PRId64 "], but %s",
                 failed.code->source_name, work_item_of(failed).letters, site.writes != 0 ? "writes" : "reads",
                 size.letters, indexed.name, index, what_exists(indexed, limits).letters);
}

} // namespace

status take_failure(device &on) {
  abi::failed_check &record = *on.failed_check;
  const std::atomic_ref state(record.state);
  std::uint32_t expected = abi::failed_check::written;
  if (state.load(std::memory_order_relaxed) != expected ||
      !state.compare_exchange_strong(expected, abi::failed_check::claimed))
    return status::success;
  const status outcome = describe(record);
  std::atomic_ref(record.abandoned).store(nullptr);
  state.store(abi::failed_check::vacant);
  return outcome;
}

} // namespace sheath::runtime::guards
