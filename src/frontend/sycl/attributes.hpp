#pragma once

namespace sheath::frontend {

/// Makes Clang accept SYCL's kernel attributes, which it does not know, and drop them.
void register_sycl_attributes();

} // namespace sheath::frontend
