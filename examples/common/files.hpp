// Files that appear whole or not at all, and names for them that no library takes for anything but a file.
#pragma once

#include <initializer_list>
#include <string>

namespace app {

/// Owns a file descriptor.
class descriptor {
public:
  explicit descriptor(int number = -1) : number_(number) {}
  descriptor(descriptor &&other) noexcept;
  descriptor &operator=(descriptor &&other) noexcept;
  ~descriptor();

  int number() const { return number_; }

  /// A short path to the file in which no character is special.
  std::string plain_path() const { return "/proc/self/fd/" + std::to_string(number_); }

private:
  int number_;
};

/// Fails unless the file can be read.
descriptor open_input(const std::string &path);

/// A file without a name, in `TMPDIR`.
descriptor open_scratch();

/// Fails if an output is the same file as an input or as another output. Empty paths are left out.
void require_distinct(std::initializer_list<std::string> inputs, std::initializer_list<std::string> outputs);

/// It is written under a hidden name, and replaces what is at its path only at `commit`.
class output_file {
public:
  /// Fails at once if the file cannot be made.
  explicit output_file(const std::string &path);
  output_file(const output_file &) = delete;
  ~output_file();

  const std::string &path() const { return path_; }

  /// Where to write it. No file is there yet.
  const std::string &draft() const { return draft_; }

  void commit();

private:
  std::string path_, target_, draft_;
  descriptor folder_;
  descriptor device_; ///< what is at the path, if that cannot be replaced, such as /dev/null
  int slot_ = 0;
};

/// A signal handler may call it.
void remove_unfinished_outputs();

} // namespace app
