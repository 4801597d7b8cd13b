// The program's own memory that is registered with the driver.
// The driver locks whole pages, registers none twice, and refuses a copy that crosses the edge of a registration. So
// ranges that share a page share its registration, and copies are cut at the edges.
#pragma once

#include "cuda/driver.hpp"

namespace sheath::runtime::cuda {

/// Registers those pages of a range that are not yet, and counts a use of all. If it fails, nothing has changed.
status pin_pages(std::uintptr_t start, std::size_t bytes);
status unpin_pages(std::uintptr_t start, std::size_t bytes);

struct run {
  std::size_t bytes;
  bool pinned;
};

/// The longest beginning of a range that lies within one registration, or outside all.
run pinned_run(std::uintptr_t start, std::size_t bytes);

} // namespace sheath::runtime::cuda
