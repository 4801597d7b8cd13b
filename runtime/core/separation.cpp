#include "core/separation.hpp"

#include <cstring>

namespace sheath::runtime {

bool has_separate_buffers(const abi::kernel &code, const void *closure) {
  constexpr std::size_t most_buffers = max_payload / sizeof(void *);
  const void *starts[most_buffers];
  bool is_written[most_buffers];
  std::size_t count = 0;

  for (const abi::argument &each : std::span(code.arguments, code.argument_count)) {
    const void *pointer = nullptr;
    if (each.use != abi::access::none)
      std::memcpy(static_cast<void *>(&pointer), static_cast<const char *>(closure) + each.offset, sizeof pointer);
    if (pointer == nullptr)
      continue;
    allocation found{};
    if (!find_allocation(pointer, found))
      return false;
    starts[count] = found.start;
    is_written[count] = each.use == abi::access::write;
    for (std::size_t other = 0; other < count; ++other)
      if (starts[other] == starts[count] && (is_written[other] || is_written[count]))
        return false;
    ++count;
  }
  return true;
}

} // namespace sheath::runtime
