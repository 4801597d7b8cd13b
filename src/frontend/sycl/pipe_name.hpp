#pragma once

namespace sheath::frontend {

/// After `using namespace sycl`, the name `pipe` is ambiguous with POSIX's function, which the C++ library brings in
/// unasked. From now on each parse takes `pipe<` for SYCL's template and `pipe(` for the function.
void register_pipe_name();

} // namespace sheath::frontend
