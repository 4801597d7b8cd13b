// Writing a rewritten program, in one step at the end.
#pragma once

#include "report/render.hpp"
#include "rewrite/pass.hpp"

namespace sheath::rewrite {

/// Texts by their path below the output folder.
using output_files = std::map<std::string, std::string>;

/// Writes the tree, its CMakeLists.txt, its line map and `extra` under `directory`. It refuses to write over the input
/// or over files that no earlier rewrite made, and on failure leaves nothing half-written.
llvm::Error write_tree(const tree &program, const std::string &directory, output_files extra = {});

/// The same without a CMakeLists.txt, for files that are not C++.
llvm::Error write_tree_alone(const tree &program, const std::string &directory, output_files extra = {});

/// A sentence on what was written.
std::string summary_of(const tree &program, const std::string &directory);

/// All that a rewriting command does: read, run the passes, write.
llvm::Expected<report::result> rewrite_into(const std::string &directory, std::vector<frontend::source> sources,
                                            llvm::ArrayRef<pass> passes);

} // namespace sheath::rewrite
