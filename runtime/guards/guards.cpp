#include "guards/guards.hpp"

namespace sheath::runtime::guards {

status prepare(device & /*on*/) { return status::success; }

status take_failure(device & /*on*/) { return status::success; }

} // namespace sheath::runtime::guards
