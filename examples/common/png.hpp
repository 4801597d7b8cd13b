#pragma once

#include <cstdint>
#include <string>

namespace app {

/// Writes rows of red, green and blue bytes, from the top. Returns whether that succeeded.
[[nodiscard]] bool write_png(const std::string &path, int width, int height, const std::uint8_t *bytes);

} // namespace app
