#include "rewrite/optimise/footprint.hpp"

#include "host/kernels.hpp"
#include "verify/host_launches.hpp"

namespace sheath::rewrite::optimise {
namespace {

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

} // namespace

std::optional<footprint> footprint_of(survey &, const step &command) {
  if (command.kind != action::launch) {
    const auto written = extent_of(command.to);
    if (!written || (command.kind == action::copy && !extent_of(command.from) && !command.from.start.is_wild()))
      return std::nullopt;
    return footprint{{*written}, {*written}};
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::optimise
