#include "files.hpp"

#include "messages.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace app {
namespace {

constexpr int most_outputs = 8;

/// The drafts of the `output_file`s that are not committed.
const char *volatile unfinished[most_outputs];

std::string scratch_folder() {
  const char *chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
}

/// With its links followed, so that writing to a link does not replace it.
std::filesystem::path resolved(const std::string &path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(path, error);
  const std::filesystem::path found = std::filesystem::weakly_canonical(whole, error);
  return error ? whole : found;
}

bool copy_contents(const descriptor &from, const descriptor &to) {
  std::vector<char> block(1 << 16);
  ssize_t count = 0;
  while ((count = read(from.number(), block.data(), block.size())) > 0)
    if (write(to.number(), block.data(), count) != count)
      return false;
  return count == 0;
}

} // namespace

descriptor::descriptor(descriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}

descriptor &descriptor::operator=(descriptor &&other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

descriptor::~descriptor() {
  if (number_ >= 0)
    close(number_);
}

descriptor open_input(const std::string &path) {
  descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat facts{};
  if (file.number() < 0 || fstat(file.number(), &facts) != 0)
    fail_with_errno(path + ": cannot be read");
  if (S_ISDIR(facts.st_mode))
    fail(path + ": is a folder");
  return file;
}

descriptor open_scratch() {
  std::string name = scratch_folder() + "/scratch-XXXXXX";
  descriptor file(mkstemp(name.data()));
  if (file.number() < 0)
    fail_with_errno("cannot make a temporary file in " + scratch_folder());
  unlink(name.c_str());
  return file;
}

void require_distinct(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs) {
  std::vector<std::string> earlier = inputs;
  for (const std::string &output : outputs) {
    for (const std::string &other : earlier)
      if (!output.empty() && !other.empty() && resolved(output) == resolved(other))
        fail(output + ": is named twice, and would be overwritten; give each output a name of its own");
    earlier.push_back(output);
  }
}

output_file::output_file(const std::string &path) : path_(path), target_(resolved(path)) {
  struct stat facts{};
  const bool exists = stat(path.c_str(), &facts) == 0;
  if (exists ? S_ISDIR(facts.st_mode) : path.ends_with('/'))
    fail(path + ": is a folder; name a file");
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT)
    fail_with_errno(path + ": cannot be written");
  const bool is_device = exists && !S_ISREG(facts.st_mode);
  if (is_device)
    device_ = descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  const std::string folder = is_device ? scratch_folder() : std::filesystem::path(target_).parent_path().string();
  if (!is_device || device_.number() >= 0)
    folder_ = descriptor(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (folder_.number() < 0)
    fail_with_errno(path + ": cannot be written");

  draft_ = folder_.plain_path() + "/.unfinished-XXXXXX";
  if (descriptor(mkstemp(draft_.data())).number() < 0)
    fail_with_errno(path + ": cannot be written");
  while (slot_ + 1 < most_outputs && unfinished[slot_] != nullptr)
    ++slot_;
  unfinished[slot_] = draft_.c_str();
  unlink(draft_.c_str());
}

output_file::~output_file() {
  unlink(draft_.c_str());
  unfinished[slot_] = nullptr;
}

void output_file::commit() {
  if (device_.number() >= 0 ? !copy_contents(open_input(draft_), device_)
                            : std::rename(draft_.c_str(), target_.c_str()) != 0)
    fail_with_errno(path_ + ": cannot be written");
}

void remove_unfinished_outputs() {
  for (const char *draft : unfinished)
    if (draft != nullptr)
      unlink(draft);
}

} // namespace app
