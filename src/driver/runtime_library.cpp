#include "driver/runtime_library.hpp"

#include "cache/store.hpp"
#include "frontend/toolchain.hpp"
#include "report/digest.hpp"
#include "report/finding.hpp"
#include "report/temporary.hpp"

#include <clang/Basic/Version.h>
#include <clang/Options/Options.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>

#include <atomic>

namespace sheath::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace option = clang::options;
using words = std::vector<std::string>;

struct recipe {
  words command{};
  words sources{};
};

std::string contents_of(const llvm::Twine &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// The build writes `share/runtime.words`: the runtime's options and sources, one on a line.
recipe recipe_for(const llvm::opt::ArgList &arguments) {
  recipe made{.command = {frontend::clang_path(), "-c"}};
  for (const llvm::opt::Arg *each : arguments.filtered(
           option::OPT_target, option::OPT__sysroot_EQ, option::OPT_gcc_toolchain, option::OPT_gcc_install_dir_EQ,
           option::OPT_gcc_triple_EQ, option::OPT_stdlib_EQ, option::OPT_config)) {
    llvm::opt::ArgStringList spelt;
    each->render(arguments, spelt);
    llvm::append_range(made.command, spelt);
  }
  const std::string listed = contents_of(frontend::installed("share/runtime.words"));
  for (llvm::StringRef word : llvm::split(llvm::StringRef(listed).rtrim(), '\n')) {
    if (word.ends_with(".cpp"))
      made.sources.push_back(frontend::installed(word));
    else
      made.command.push_back(word.consume_front("-I") ? "-I" + frontend::installed(word) : word.str());
  }
  return made;
}

std::string key_of(const recipe &steps) {
  std::set<std::string> paths;
  for (const llvm::StringRef folder : {"share/runtime", "include/sheath"}) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(frontend::installed(folder), error), end; entry != end && !error;
         entry.increment(error))
      paths.insert(entry->path());
  }
  std::string text = clang::getClangFullVersion() + llvm::join(steps.command, "\n");
  for (const std::string &path : paths)
    text += path + contents_of(path);
  return report::digest(text);
}

/// Clang prints the errors. After the first, no more files are started.
bool compile_all(const recipe &steps, const words &objects) {
  std::atomic<bool> has_failed = false;
  const auto compile = [&](std::size_t index) {
    auto command = llvm::to_vector_of<llvm::StringRef>(steps.command);
    command.append({steps.sources[index], "-o", objects[index]});
    if (!has_failed && llvm::sys::ExecuteAndWait(command.front(), command) != 0)
      has_failed = true;
  };
  compile(0); // by itself, so that a missing header is reported once
  llvm::parallelFor(1, objects.size(), compile);
  return !has_failed;
}

llvm::Error build(const recipe &steps, const llvm::Triple &target, const std::string &archive) {
  llvm::Expected<report::temporary_folder> scratch = report::make_temporary_folder();
  if (!scratch)
    return scratch.takeError();
  words objects;
  for (const std::size_t index : llvm::seq(steps.sources.size()))
    objects.push_back((**scratch + "/" + llvm::Twine(index) + ".o").str());
  if (objects.empty() || !compile_all(steps, objects))
    return report::refusal("usage.target", "cannot compile the runtime for " + target.str() +
                                               "; install its C and C++ libraries (on Debian, g++-" +
                                               target.getArchName() + "-linux-gnu), or name them with --sysroot");
  std::vector<llvm::NewArchiveMember> members;
  for (const std::string &object : objects)
    if (llvm::Error error = llvm::NewArchiveMember::getFile(object, true).moveInto(members.emplace_back()))
      return error;
  if (llvm::Error error = llvm::writeArchive(archive, members, llvm::SymtabWritingMode::NormalSymtab,
                                             llvm::object::Archive::K_GNU, true, false))
    return report::refusal("output.unwritable", llvm::toString(std::move(error)), {archive});
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::string> runtime_library(const llvm::opt::ArgList &arguments) {
  const llvm::Triple own(llvm::sys::getDefaultTargetTriple());
  const llvm::Triple target(llvm::Triple::normalize(arguments.getLastArgValue(option::OPT_target, own.str())));
  if (!target.isOSLinux() || !llvm::is_contained({llvm::Triple::x86_64, llvm::Triple::aarch64}, target.getArch()))
    return report::refusal("usage.target", "there is no runtime for '" + target.str() +
                                               "'; --target takes x86_64-linux-gnu and aarch64-linux-gnu");
  if (target.getArch() == own.getArch() && target.isMusl() == own.isMusl())
    return frontend::installed("lib/") + runtime_name.str();

  const std::string folder = cache::folder("runtimes");
  const recipe steps = recipe_for(arguments);
  const std::string archive = folder + "/" + key_of(steps) + "-" + runtime_name.str();
  if (!folder.empty() && fs::exists(archive))
    return archive;
  int lock = -1; // a parallel build makes it once
  if (folder.empty() || fs::openFileForWrite(folder + "/lock", lock, fs::CD_OpenAlways))
    return report::refusal("output.unwritable", "there is no place to keep the runtime for " + target.str() +
                                                    "; set SHEATH_CACHE to a folder that you can write in");
  const llvm::scope_exit unlock([&] { std::ignore = fs::closeFile(lock); });
  std::ignore = fs::lockFile(lock);
  if (!fs::exists(archive))
    if (llvm::Error error = build(steps, target, archive))
      return error;
  return archive;
}

} // namespace sheath::driver
