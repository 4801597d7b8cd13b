// The verdicts of a program file by file, and as one.
#pragma once

#include "verify/command.hpp"

namespace sheath::verify {

/// As `verify_sources`, with a part for each source. With `is_part`, they may have no kernel.
llvm::Expected<std::vector<results>> verify_parts(llvm::ArrayRef<frontend::source> sources,
                                                  const frontend::overlay &in_memory, const request &wanted,
                                                  bool is_part);

/// A kernel in a header is compiled with each file that includes it, but is listed once, with its worst verdicts.
results merge(std::vector<results> parts);

template <typename Element>
void append_new(std::vector<Element> &list, const std::vector<Element> &more) {
  for (const Element &each : more)
    if (!llvm::is_contained(list, each))
      list.push_back(each);
}

} // namespace sheath::verify
