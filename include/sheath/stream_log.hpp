// What kernels note for a sycl::stream, and the runtime prints.
#pragma once

#include <cstdint>

namespace sheath::runtime {

enum class manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

enum class log_kind : std::uint8_t {
  text_part, ///< eight letters, the first in the lowest byte, of a string that goes on
  text,      ///< up to eight that end one
  signed_integer,
  unsigned_integer,
  real,
  address,
  manipulator,
  precision,
  width,
};

struct log_entry {
  std::uint64_t work_item;
  std::uint64_t bits;
  log_kind kind;
  std::uint8_t bytes; ///< of an integer
};

/// The entries follow it in memory.
struct stream_log {
  log_entry *entries() { return reinterpret_cast<log_entry *>(this + 1); }

  std::uint64_t count; ///< above the capacity if entries were lost
  std::uint64_t capacity;
};

/// Writes to standard output, and says on standard error if anything was lost.
void print_log(stream_log &log) noexcept;

} // namespace sheath::runtime
