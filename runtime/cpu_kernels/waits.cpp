// Barriers and sub-group collectives for kernels whose work-items run one at a time.
#include "cpu_kernels/sub_group.hpp"
#include "guards/guards.hpp"

std::uint32_t __sheath_end_waits(void *states, std::size_t stride, std::uint32_t items) noexcept {
  sheath::runtime::guards::leave_if_abandoned();
  return sheath::runtime::end_waits(states, stride, items);
}
