// What nvcc reads and Clang does not.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::migrate {

/// A pass that closes up `<< <` and `>> >`, drops `register`, and makes tests for nvcc come out as they do under nvcc.
llvm::Expected<changes> respell_for_clang(const tree &program);

} // namespace sheath::rewrite::migrate
