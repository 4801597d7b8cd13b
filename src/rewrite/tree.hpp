// A program while it is being rewritten: its files in memory, each line tied to the input.
#pragma once

#include "frontend/source.hpp"
#include "rewrite/edit.hpp"

namespace sheath::rewrite {

struct file {
  std::string text{};
  std::string input{};              ///< the absolute path that it was read from; empty if Sheath made it
  std::vector<line_origin> lines{}; ///< one for each line of `text`, counted in the input
};

/// Files keep their place beside the input, so that includes and flags mean the same in every pass.
struct tree {
  std::string root{};                      ///< the deepest folder that holds every file
  std::map<std::string, file> files{};     ///< sources and their own headers, by absolute path
  std::vector<frontend::source> sources{}; ///< with absolute paths

  frontend::overlay overlay() const;

  /// The path of a file below `root`.
  std::string relative(llvm::StringRef path) const;

  report::location locate(const span &where) const;

  /// The place in the user's input that a place in these files came from.
  report::location in_input(report::location where) const;
  std::vector<report::finding> in_input(std::vector<report::finding> findings) const;
};

/// Reads the sources and the headers that they include, in any branch, but for system headers. A source that another
/// one includes counts as a header.
llvm::Expected<tree> read_tree(std::vector<frontend::source> sources);

/// The origins of the lines of a text that has not been edited.
std::vector<line_origin> unchanged_lines(llvm::StringRef text);

/// `path` without dots, starting from `directory` or else from the current folder.
std::string absolute_path(llvm::StringRef path, llvm::StringRef directory = "");

/// The values of a compiler flag such as `-I`, whether they are joined to it or follow it.
std::vector<std::string> flag_values(const frontend::source &input, llvm::StringRef flag);

/// The files of `program` that the file at `path` includes directly, when compiled as part of `input`.
std::vector<std::string> included_files(const tree &program, const std::string &path, const frontend::source &input);

} // namespace sheath::rewrite
