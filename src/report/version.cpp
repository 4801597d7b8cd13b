#include "report/version.hpp"

namespace sheath::report {

std::string version() { return SHEATH_VERSION; }

} // namespace sheath::report
