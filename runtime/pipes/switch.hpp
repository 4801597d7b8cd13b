// Going from one stack to another.
#pragma once

/// Saves the caller's registers on its stack, goes to the stack `to`, and only then publishes the old one in `saved`.
extern "C" [[gnu::visibility("hidden")]] void sheath_switch_stacks(void *saved, void *to) noexcept;

namespace sheath::runtime::pipes {

/// Prepares the stack that ends at `end` so that a switch to the result calls `body`, which must not return.
void *first_frame(char *end, void (*body)());

} // namespace sheath::runtime::pipes
