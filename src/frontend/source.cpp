#include "frontend/source.hpp"

#include "frontend/cuda/nvcc_flags.hpp"

#include <clang/Options/Options.h>
#include <clang/Tooling/ArgumentsAdjusters.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sheath::frontend {
namespace {

/// Takes `-x LANGUAGE` out of the flags, since each parse names the language itself.
llvm::StringRef take_language_flag(std::vector<std::string> &flags, std::string &storage) {
  for (auto flag = flags.begin(); flag != flags.end();) {
    const bool separate = *flag == "-x" && flag + 1 != flags.end();
    if (separate || (flag->starts_with("-x") && flag->size() > 2)) {
      storage = separate ? flag[1] : flag->substr(2);
      flag = flags.erase(flag, flag + (separate ? 2 : 1));
    } else {
      ++flag;
    }
  }
  return storage;
}

/// Without a byte-order mark, the first character is ASCII.
bool is_utf16(const std::string &path) {
  const auto start = llvm::MemoryBuffer::getFileSlice(path, 2, 0);
  const llvm::StringRef bytes = start ? (*start)->getBuffer() : "";
  return bytes == "\xFF\xFE" || bytes == "\xFE\xFF" || bytes.count('\0') == 1;
}

llvm::Expected<source> describe(std::string path, std::string directory, std::vector<std::string> flags) {
  llvm::sys::fs::file_status status;
  if (const std::error_code error = llvm::sys::fs::status(path, status))
    return report::refusal("input.unreadable", "cannot read this file: " + error.message(), {path});
  if (llvm::sys::fs::is_directory(status))
    return report::refusal("input.unreadable", "this is a folder; name its source files, or a build folder with -p",
                           {path});
  if (status.getSize() >= 2 && is_utf16(path))
    return report::refusal("input.encoding", "this file is in UTF-16, which compilers do not read; save it as UTF-8",
                           {path});

  llvm::erase_if(flags, [](llvm::StringRef flag) { // those of sheath++, which Clang lacks or reads otherwise
    return flag == "-fsycl" || flag == "-fguards" || flag.starts_with("--targets=");
  });
  llvm::replace(flags, std::string("-fno-guards"), std::string("-D__SHEATH_NO_GUARDS__"));

  std::string storage;
  llvm::StringRef kind = take_language_flag(flags, storage);
  if (kind.empty())
    kind = storage = llvm::sys::path::extension(path).substr(1).lower();
  ir::language language = ir::language::sycl;
  if (kind == "cu" || kind == "cuh" || kind == "cuda")
    language = ir::language::cuda;
  else if (kind == "cl")
    language = ir::language::opencl;
  if (language == ir::language::cuda)
    flags = cuda::clang_flags_for(flags, directory);
  return source{std::move(path), std::move(directory), std::move(flags), language};
}

/// CMake puts a target's objects in a folder named after it. The flags keep that as `-o FOLDER`, once for each target.
void note_target(source &input, const clang::tooling::CompileCommand &command) {
  for (const llvm::StringRef word : command.CommandLine)
    if (const std::size_t end = word.find(".dir/"); word.contains("CMakeFiles/") && word.ends_with(".o"))
      return llvm::append_values(input.flags, "-o", word.take_front(end).str());
}

/// Whether two compilations of a file see the same macros.
bool has_same_macros(const source &one, const source &other) {
  const auto macros = [](const source &each) {
    return llvm::make_filter_range(
        each.flags, [](llvm::StringRef flag) { return flag.starts_with("-D") && !flag.ends_with("_EXPORTS"); });
  };
  return llvm::equal(macros(one), macros(other));
}

/// The same for every name of one file.
llvm::sys::fs::UniqueID identity_of(const llvm::Twine &path) {
  llvm::sys::fs::UniqueID found{};
  return llvm::sys::fs::getUniqueID(path, found) ? llvm::sys::fs::UniqueID(0, 0) : found;
}

std::vector<source> as_one_program(std::vector<source> sources) {
  if (llvm::any_of(sources, [](const source &each) { return each.language == ir::language::cuda; }))
    for (source &each : sources)
      if (each.language == ir::language::sycl)
        cuda::add_cuda_headers(each);
  return sources;
}

/// Whether a flag only tunes the code of the project's own compiler, which may be GCC, or one for another processor.
bool is_for_other_compiler(const std::string &flag, llvm::StringRef compiler) {
  const llvm::StringRef name = llvm::sys::path::filename(compiler), word = flag;
  if (!name.contains("gcc") && !name.contains("g++") && !name.ends_with("c++") && name != "cc")
    return false;
  if (word.starts_with("-m") && (name.starts_with("aarch64") || name.starts_with("arm")))
    return true;
  if (!word.starts_with("-f") && !word.starts_with("-m"))
    return false;
  unsigned missing = 0, count = 0;
  return clang::getDriverOptTable()
      .ParseArgs({flag.c_str()}, missing, count, llvm::opt::Visibility(clang::options::ClangOption))
      .hasArg(clang::options::OPT_UNKNOWN);
}

/// A compile command without its compiler, its input and its outputs.
std::vector<std::string> flags_of(const clang::tooling::CompileCommand &command) {
  const auto strip = clang::tooling::combineAdjusters(clang::tooling::getClangStripOutputAdjuster(),
                                                      clang::tooling::getClangStripDependencyFileAdjuster());
  std::vector<std::string> flags = strip(command.CommandLine, command.Filename);
  if (!flags.empty())
    flags.erase(flags.begin());
  const llvm::StringRef name = llvm::sys::path::filename(command.Filename);
  llvm::erase_if(flags, [&](llvm::StringRef flag) {
    return flag == "-c" || flag == "--" || is_for_other_compiler(flag.str(), command.CommandLine.front()) ||
           (!flag.starts_with("-") && llvm::sys::path::filename(flag) == name);
  });
  return flags;
}

} // namespace

llvm::Expected<std::vector<source>> sources_from_files(llvm::ArrayRef<std::string> paths,
                                                       llvm::ArrayRef<std::string> flags) {
  std::vector<source> sources;
  std::set<llvm::sys::fs::UniqueID> listed;
  for (const std::string &path : paths) {
    llvm::Expected<source> found = describe(path, "", flags);
    if (!found)
      return found.takeError();
    if (listed.insert(identity_of(path)).second)
      sources.push_back(std::move(*found));
  }
  return as_one_program(std::move(sources));
}

llvm::Expected<std::vector<source>> sources_from_database(const std::string &build_directory,
                                                          llvm::ArrayRef<std::string> only,
                                                          llvm::ArrayRef<std::string> flags) {
  const std::string path = build_directory + "/compile_commands.json";
  std::string problem;
  auto plain = clang::tooling::JSONCompilationDatabase::loadFromFile(path, problem,
                                                                     clang::tooling::JSONCommandLineSyntax::AutoDetect);
  if (plain == nullptr)
    return report::refusal("input.unreadable", problem + "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                           {path});
  const auto database = clang::tooling::expandResponseFiles(std::move(plain), llvm::vfs::createPhysicalFileSystem());

  std::vector<source> sources;
  std::map<llvm::sys::fs::UniqueID, std::size_t> listed;
  std::set<llvm::sys::fs::UniqueID> named;
  llvm::transform(only, std::inserter(named, named.end()), identity_of);
  for (const clang::tooling::CompileCommand &command : database->getAllCompileCommands()) {
    llvm::SmallString<256> file(command.Filename);
    llvm::sys::path::make_absolute(command.Directory, file);
    llvm::sys::path::remove_dots(file, true);
    if (!only.empty() && !(named.contains(identity_of(file)) && llvm::sys::fs::exists(file)))
      continue;
    std::vector<std::string> all_flags = flags_of(command);
    llvm::append_range(all_flags, flags);
    llvm::Expected<source> found = describe(file.str().str(), command.Directory, std::move(all_flags));
    if (!found)
      return found.takeError();
    if (const auto [earlier, is_new] = listed.try_emplace(identity_of(file), sources.size()); is_new)
      note_target(sources.emplace_back(std::move(*found)), command);
    else if (has_same_macros(sources[earlier->second], *found))
      note_target(sources[earlier->second], command);
  }
  for (const std::string &wanted : only)
    if (!listed.contains(identity_of(wanted)))
      return report::refusal("input.unreadable", "this file is not in " + path, {wanted});
  if (sources.empty())
    return report::refusal("input.unreadable", "this database lists no file", {path});
  return as_one_program(std::move(sources));
}

} // namespace sheath::frontend
