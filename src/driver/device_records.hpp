// How an object file carries device code that crosses files: as a record in a section, which the linker concatenates.
#pragma once

#include "frontend/sycl/linkage.hpp"

namespace sheath::driver {

struct device_record {
  frontend::device_part part{};
  std::string image_symbol{}; ///< for an incomplete part, the name under which its host code expects the image
  unsigned optimisation = 0;
  bool has_guards = true;
};

/// Adds the record to a host module. An incomplete part gets a stand-in image, which the runtime refuses.
void add_record(const frontend::device_part &part, unsigned optimisation, bool has_guards, llvm::Module &host);

/// The records in a linked program or library. A file that is neither has none.
llvm::Expected<std::vector<device_record>> read_records(llvm::StringRef path);

} // namespace sheath::driver
