#include "harden/test/run.hpp"

#include "rewrite/tree.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

#include <filesystem>

namespace sheath::harden {
namespace {

namespace fs = std::filesystem;
using rewrite::absolute_path;

constexpr std::size_t most_inputs = 10'000;
constexpr std::uintmax_t most_input_bytes = std::uintmax_t{16} << 30;

/// The part of an argument that may be a path: all of it, or what follows `=` or an option's letter.
llvm::StringRef path_in(llvm::StringRef argument) {
  std::error_code error;
  if (argument.starts_with("-") && argument.substr(2).starts_with("/"))
    return argument.substr(2);
  return argument.contains('=') && !argument.starts_with("/") && !fs::exists(argument.str(), error)
             ? argument.split('=').second
             : argument;
}

/// Whether `path` is a file or a folder, or could be made as one. Devices, such as /dev/null, are not copied.
bool is_place(llvm::StringRef path) {
  std::error_code error;
  const fs::path whole = absolute_path(path);
  const fs::file_status status = fs::status(whole, error);
  if (path.empty() || whole == "/" || (whole.native().starts_with("/dev/") && !whole.native().starts_with("/dev/shm/")))
    return false;
  return fs::is_regular_file(status) || fs::is_directory(status) ||
         (!fs::exists(status) && (path.starts_with("/") || fs::is_directory(whole.parent_path(), error)));
}

/// Adds a file, or a folder with all that is in it.
llvm::Error add_input(invocation &call, const std::string &path) {
  std::error_code error;
  call.inputs.insert(absolute_path(path));
  std::uintmax_t bytes = 0;
  for (fs::recursive_directory_iterator each(absolute_path(path), error), end; each != end; each.increment(error)) {
    bytes += each->is_regular_file(error) ? each->file_size(error) : 0;
    if (each->is_regular_file(error) || each->is_directory(error))
      call.inputs.insert(each->path());
    if (call.inputs.size() > most_inputs || bytes > most_input_bytes)
      return report::refusal("test.input",
                             "a test runs on copies, and this folder holds more than 10,000 files or 16 GiB; name a "
                             "smaller one",
                             {path});
  }
  return llvm::Error::success();
}

llvm::Error copy_inputs(const invocation &call, const std::string &root) {
  std::error_code error;
  fs::remove_all(root, error);
  for (const std::string &folder : call.folders)
    fs::create_directories(root + folder, error);
  for (const std::string &input : call.inputs) {
    if (fs::is_directory(input, error))
      fs::create_directories(root + input, error);
    else if (fs::copy_file(input, root + input, error))
      fs::last_write_time(root + input, fs::last_write_time(input, error), error);
    if (error)
      return report::refusal("test.input", "cannot copy this for the test: " + error.message(), {input});
  }
  return llvm::Error::success();
}

/// With the scratch folder's name, which differs from one command to the next, taken out.
std::string contents_of(const std::string &path, llvm::StringRef root) {
  const auto read = llvm::MemoryBuffer::getFile(path);
  return read ? llvm::join(llvm::split((*read)->getBuffer(), root), "") : "";
}

void collect_files(const std::string &root, outputs &found) {
  std::error_code error;
  for (const fs::directory_entry &each : fs::recursive_directory_iterator(root, error)) {
    const fs::path own = each.path().native().substr(root.size());
    if (each.is_regular_file(error) && each.last_write_time(error) != fs::last_write_time(own, error))
      found.contents[own.lexically_relative(absolute_path("."))] = contents_of(each.path(), root);
  }
}

} // namespace

llvm::Expected<invocation> parse_invocation(llvm::StringRef line, llvm::ArrayRef<std::string> more_inputs) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);

  invocation call{.folders = {absolute_path(".")}};
  std::vector<std::string> paths = more_inputs;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const llvm::StringRef word = words[i];
    if (word == "<" && i + 1 < words.size())
      paths.push_back(call.standard_input = words[++i]);
    else if (llvm::is_contained({"<", ">", ">>", "2>", "2>&1", "|", "&&", "||", ";"}, word))
      return report::refusal("usage", "--test takes the program's arguments and '< FILE'; no shell reads '" + word +
                                          "'. What the program prints is compared anyway");
    else
      call.arguments.push_back(word.str());
  }
  std::error_code error;
  for (const std::string &path : paths)
    if (!fs::exists(path, error))
      return report::refusal("test.input", "the test needs this file, which does not exist", {path});
  for (const std::string &argument : call.arguments)
    if (is_place(path_in(argument)))
      paths.push_back(path_in(argument).str());

  for (const std::string &path : paths) {
    if (const fs::path folder = fs::path(absolute_path(path)).parent_path(); fs::is_directory(folder, error))
      call.folders.insert(folder);
    if (is_place(path) && fs::exists(path, error))
      if (llvm::Error failure = add_input(call, path))
        return failure;
  }
  return call;
}

llvm::Expected<outputs> run_in_copy(const std::string &program, const invocation &call, const std::string &scratch,
                                    unsigned seconds) {
  const std::string root = scratch + "/root";
  if (llvm::Error error = copy_inputs(call, root))
    return error;
  const std::string link = scratch + "/program"; // so that both programs have one name
  std::error_code error;
  fs::remove(link, error);
  fs::create_symlink(program, link, error);

  std::vector<std::string> words{"env", "--chdir=" + root + absolute_path("."), link};
  for (const llvm::StringRef argument : call.arguments) {
    const llvm::StringRef path = path_in(argument);
    const bool is_moved = path.starts_with("/") && is_place(path);
    words.push_back(is_moved ? (argument.drop_back(path.size()) + root + path).str() : argument.str());
  }
  const std::string printed = scratch + "/output";
  const std::string complaints = scratch + "/errors";
  fs::remove(printed, error);
  fs::remove(complaints, error);

  outputs found;
  found.status = llvm::sys::ExecuteAndWait("/usr/bin/env", llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
                                           {call.standard_input, printed, complaints}, seconds, 0, &found.ended);
  found.ended = found.status >= 0 ? "status " + std::to_string(found.status) : llvm::StringRef(found.ended).lower();
  found.contents["(standard output)"] = contents_of(printed, root);
  found.contents["(standard error)"] = contents_of(complaints, root);
  collect_files(root, found);
  return found;
}

} // namespace sheath::harden
