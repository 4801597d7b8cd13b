// CUDA's headers go, and the portable header comes.
#pragma once

#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {

/// Whether a file is a C source that calls CUDA, and so is built as C++ from now on.
bool becomes_cpp(const std::string &path, const tree &program);

bool is_cuda_header(const include_line &line, const tree &program);

/// The edits to a file's includes. A CUDA source also gets what nvcc declared before its first line.
std::vector<edit> translate_includes(const file_editor &file, const tree &program, bool is_cuda_source,
                                     bool has_changed);

} // namespace sheath::rewrite::migrate
