#include "core/separation.hpp"

#include <cstring>

namespace sheath::runtime {
namespace {

/// Whether each buffer that a launch writes is a USM allocation which it reaches through no other argument.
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
    if (address_of(pointer) % abi::separate_alignment != 0 || !find_allocation(pointer, found))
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

bool is_flat(const abi::geometry &shape) {
  return shape.groups[0] <= abi::max_flat_groups &&
         (shape.groups[1] | shape.groups[2] | shape.items[1] | shape.items[2]) == 1;
}

} // namespace

bool suits_separate_variant(const command &launch) {
  const abi::kernel &code = *launch.code->code;
  return (code.separate_is_flat == 0 || is_flat(launch.shape)) && has_separate_buffers(code, launch.payload);
}

} // namespace sheath::runtime
