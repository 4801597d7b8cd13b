#include "report/temporary.hpp"

#include "report/files.hpp"
#include "report/finding.hpp"

#include <mutex>
#include <set>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sheath::report {
namespace {

namespace fs = llvm::sys::fs;

std::recursive_mutex guard; // a signal's handler may run on the thread that holds it
std::set<std::string> &in_use = *new std::set<std::string>;

void remove_folder(const std::string *path) {
  std::ignore = fs::remove_directories(*path);
  const std::scoped_lock lock(guard);
  in_use.erase(in_use.find(*path));
}

} // namespace

llvm::Expected<temporary_folder> make_temporary_folder() {
  const std::scoped_lock lock(guard);
  llvm::SmallString<128> path;
  if (const std::error_code error = fs::createUniqueDirectory("sheath", path))
    return refusal("output.unwritable", "cannot make a temporary folder: " + error.message() +
                                            "; set TMPDIR to a folder that you can write in");
  return temporary_folder(&*in_use.insert(absolute(path)).first, remove_folder);
}

void remove_temporary_folders() {
  guard.lock(); // for good, so that no other thread makes another
  for (const std::string &each : in_use) {
    const char *words[] = {"rm", "-rf", each.c_str(), nullptr}; // a signal's handler may not allocate, as a walk would
    if (pid_t child = 0; posix_spawnp(&child, words[0], nullptr, nullptr, const_cast<char **>(words), environ) == 0)
      waitpid(child, nullptr, 0);
  }
}

} // namespace sheath::report
