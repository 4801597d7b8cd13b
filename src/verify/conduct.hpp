// What the rules ask of one launch beyond races, barriers and bounds: defined arithmetic, valid masks, loops that end,
// and memory that is written before it is read.
#pragma once

#include "host/memory.hpp"
#include "verify/verify.hpp"

namespace sheath::verify {

/// Sorted, and with gaps between them.
using byte_ranges = std::vector<host::byte_range>;

/// Bytes that a kernel may read without having written them.
struct outside_read {
  host::byte_range bytes{};
  std::vector<std::int64_t> surely{}; ///< some of those that it does read
  report::location where{};
};

/// What a launch does with the buffer behind one pointer. All of a buffer is `byte_range{}`.
struct buffer_conduct {
  unsigned parameter = 0;
  std::uint32_t member_offset = 0; ///< of the pointer, within a parameter that is a struct
  bool is_relative = false;        ///< offsets count from the pointer, since its object is not known
  std::vector<outside_read> reads{};
  byte_ranges written{};       ///< each of these is written
  byte_ranges maybe_written{}; ///< nothing else is
};

struct loop_limit {
  report::location where{};
  std::optional<std::uint64_t> rounds{}; ///< the most for one work-item; empty if no bound is proved
  bool counts = true;                    ///< whether it tests an integer that it carries
  bool polls = false;                    ///< it ends only when it reads what another work-item stores in global memory
};

/// The values of an integer parameter outside which the launch is certain to overflow.
struct argument_limit {
  unsigned parameter = 0;
  std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
  std::int64_t highest = std::numeric_limits<std::int64_t>::max();
};

struct conduct {
  /// Under `verify.overflow`, `verify.division`, `verify.shift`, `verify.mask` and `verify.unwritten`.
  std::vector<report::finding> findings{};
  std::optional<report::finding> gap{}; ///< what is not modelled, in which case nothing else is known
  std::vector<loop_limit> loops{};
  std::vector<buffer_conduct> buffers{};
};

/// No limit on sizes is assumed. What is concluded holds up to the first signed overflow, which is itself a finding.
conduct examine(const ir::kernel &kernel, const launch &known);

/// The limits that a launch of constant geometry must keep to. To check one never stops a run that is well defined.
std::vector<argument_limit> limits_of(const ir::kernel &kernel, const launch &known);

void add_range(byte_ranges &ranges, host::byte_range more);

} // namespace sheath::verify
