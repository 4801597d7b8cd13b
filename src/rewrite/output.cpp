#include "rewrite/output.hpp"

#include "report/interrupts.hpp"
#include "rewrite/cmake_lists.hpp"
#include "rewrite/contracts.hpp"
#include "rewrite/line_map.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error cannot_write(const std::string &path, const llvm::Twine &why) {
  return report::refusal("output.unwritable", why + "; name another folder with -o", {path});
}

std::error_code make_parent(llvm::StringRef path) { return fs::create_directories(llvm::sys::path::parent_path(path)); }

bool holds(const std::string &path, llvm::StringRef text) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer() == text;
}

llvm::Error check_targets(const tree &program, const std::string &folder, const output_files &files) {
  std::set<fs::UniqueID> inputs;
  for (const auto &[path, each] : program.files)
    if (fs::UniqueID id; !fs::getUniqueID(each.input, id))
      inputs.insert(id);
  if (fs::equivalent(folder, program.root))
    return cannot_write(folder, "this folder holds the input, which is never changed");
  if (fs::exists(folder) && !fs::is_directory(folder))
    return cannot_write(folder, "this is not a folder");

  const bool is_earlier_output = fs::exists(absolute_path(line_map_name, folder));
  const std::set<std::string> untouched = untouched_outputs(folder);
  for (const auto &[name, text] : files) {
    const std::string path = absolute_path(name, folder);
    for (auto above = llvm::sys::path::parent_path(path); above.size() > folder.size();
         above = llvm::sys::path::parent_path(above))
      if (fs::exists(above) && !(fs::is_directory(above) && fs::can_write(above)))
        return cannot_write(above.str(), "the output needs a folder here that it can write in");
    fs::UniqueID id;
    if (fs::getUniqueID(path, id))
      continue;
    if (inputs.contains(id))
      return cannot_write(path, "the output would replace this input");
    if (!is_earlier_output || fs::is_directory(path))
      return cannot_write(path, "the output would replace this file, which Sheath did not write");
    if (name != line_map_name && !untouched.contains(name) && !holds(path, text))
      return report::refusal("output.edited",
                             "the output would replace this file, which was edited or which Sheath did not write; "
                             "move it away, or name another folder with -o",
                             {path});
  }
  return llvm::Error::success();
}

std::error_code stage(const output_files &files, const std::string &folder) {
  for (const auto &[name, text] : files) {
    const std::string path = absolute_path(name, folder);
    std::error_code error = make_parent(path);
    llvm::raw_fd_ostream out(path, error);
    if (error)
      return error;
    out << text;
    out.close();
    error = out.error();
    out.clear_error();
    if (error)
      return error;
  }
  return {};
}

/// Moves staged files into a folder that exists. Of its other files, only those go that an earlier rewrite left.
std::error_code merge(const tree &program, const output_files &files, const std::string &staged,
                      const std::string &folder) {
  const std::set<std::string> earlier = untouched_outputs(folder);
  for (const auto &[name, text] : files) {
    const std::string path = absolute_path(name, folder);
    if (const std::error_code error = make_parent(path))
      return error;
    if (const std::error_code error = fs::rename(absolute_path(name, staged), path))
      return error;
  }
  for (const std::string &name : earlier) {
    const std::string path = absolute_path(name, folder);
    const auto is_it = [&](const auto &each) { return fs::equivalent(each.second.input, path); };
    if (!files.contains(name) && llvm::none_of(program.files, is_it))
      if (const std::error_code error = fs::remove(path))
        return error;
  }
  return {};
}

std::error_code write_files(const tree &program, const output_files &files, const std::string &folder) {
  const report::deferred_interrupts whole_or_nothing;
  const bool existed = fs::exists(folder);
  llvm::SmallString<256> staged;
  fs::createUniquePath(".sheath-%%%%%%%%", staged, false);
  const std::string staging = absolute_path(staged, existed ? folder : llvm::sys::path::parent_path(folder));
  const llvm::scope_exit clean_up([&] { std::ignore = fs::remove_directories(staging); });
  if (const std::error_code error = fs::create_directories(staging, true, fs::all_all))
    return error;
  if (const std::error_code error = stage(files, staging))
    return error;
  return existed ? merge(program, files, staging, folder) : fs::rename(staging, folder);
}

} // namespace

llvm::Error write_tree(const tree &program, const std::string &directory, output_files extra) {
  extra["CMakeLists.txt"] = cmake_lists(program);
  return write_tree_alone(program, directory, std::move(extra));
}

llvm::Error write_tree_alone(const tree &program, const std::string &directory, output_files extra) {
  if (directory.empty())
    return report::refusal("usage", "-o needs the name of a folder");
  output_files files = std::move(extra);
  for (const auto &[path, each] : program.files)
    files[program.relative(path)] = each.text;
  files[line_map_name.str()] = line_map(program, files);

  const std::string folder = absolute_path(directory);
  if (llvm::Error error = check_targets(program, folder, files))
    return error;
  if (const std::error_code error = write_files(program, files, folder))
    return cannot_write(directory, "cannot write here: " + error.message());
  return llvm::Error::success();
}

std::string summary_of(const tree &program, const std::string &directory) {
  std::size_t changed = 0;
  for (const auto &[path, each] : program.files)
    changed += llvm::count_if(each.lines, [](const line_origin &origin) { return !origin.reasons.empty(); });
  return llvm::formatv("Wrote {0}: {1} file{2}, {3} line{4} changed. {5} gives the reason for each change.\n",
                       directory, program.files.size(), program.files.size() == 1 ? "" : "s", changed,
                       changed == 1 ? "" : "s", line_map_name);
}

llvm::Expected<report::result> rewrite_into(const std::string &directory, std::vector<frontend::source> sources,
                                            llvm::ArrayRef<pass> passes) {
  llvm::Expected<tree> program = read_tree(std::move(sources));
  if (!program)
    return program.takeError();
  auto findings = run_passes(*program, carrying_contracts(passes.vec()));
  if (!findings)
    return findings.takeError();
  if (llvm::Error error = write_tree(*program, directory))
    return error;
  return report::result{std::move(*findings), summary_of(*program, directory),
                        llvm::json::Object{{"output", report::json_text(directory)}}};
}

} // namespace sheath::rewrite
