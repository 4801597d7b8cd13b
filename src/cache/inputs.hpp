// Which files a piece of work looked at, and whether they are still the same.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <string>

namespace sheath::cache {

/// While it lives, it learns of all that this thread finds through a `watched` file system: the content of each file
/// that is read, the size and time of one that is only looked at, and each file that is missing.
class input_log {
public:
  input_log();
  input_log(const input_log &) = delete;
  ~input_log();

  /// For `is_unchanged`.
  [[nodiscard]] std::string packed() const;

  std::map<std::string, std::string> states; ///< by absolute path
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

/// Each file is examined once in a run.
bool is_unchanged(llvm::StringRef packed_log);

} // namespace sheath::cache
