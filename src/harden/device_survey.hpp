// What tools/list-devices hands over, byte for byte.
#pragma once

#include <sheath/runtime.hpp>

#include <iterator>

namespace sheath::harden {

struct device_survey {
  using message = char[512];

  struct back_end {
    runtime::device_info devices[runtime::max_devices]; ///< without their `vendor`
    std::size_t count;
    message why_absent;
  };

  const back_end &of(runtime::backend kind) const { return back_ends[static_cast<int>(kind)]; }

  back_end back_ends[std::size(runtime::backends)];
  runtime::device_info chosen; ///< the default device, unless there is a reason why not
  message why_no_default;
};

} // namespace sheath::harden
