#include "cache/inputs.hpp"

#include "cache/archive.hpp"
#include "cache/store.hpp"

#include <mutex>

namespace sheath::cache {
namespace {

namespace vfs = llvm::vfs;

/// Starts the state of a file that is known by its content.
constexpr char content_mark = '=';

thread_local input_log *current_log = nullptr;

std::string state_of(const llvm::ErrorOr<vfs::Status> &status) {
  if (!status)
    return "";
  if (status->isDirectory())
    return "/";
  return llvm::formatv("{0} {1}", status->getSize(), status->getLastModificationTime().time_since_epoch().count());
}

std::string state_of(const llvm::MemoryBuffer &content) { return content_mark + digest(content.getBuffer()); }

class watched_file : public vfs::File {
public:
  watched_file(std::unique_ptr<vfs::File> file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

  llvm::ErrorOr<vfs::Status> status() override { return file_->status(); }
  llvm::ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, std::int64_t size,
                                                               bool needs_terminator, bool is_volatile) override {
    auto content = file_->getBuffer(name, size, needs_terminator, is_volatile);
    // Precompiled headers are large, and only ever replaced whole.
    if (content && current_log != nullptr && !llvm::sys::path::filename(path_).starts_with("llvmcache-"))
      current_log->states[path_] = state_of(**content);
    return content;
  }

private:
  std::unique_ptr<vfs::File> file_;
  std::string path_;
};

class watched_files : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
    note(path, found);
    return found;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    std::string whole = note(path, file ? (*file)->status() : ProxyFileSystem::status(path));
    if (!file)
      return file;
    return std::make_unique<watched_file>(std::move(*file), std::move(whole));
  }

private:
  std::string note(const llvm::Twine &path, const llvm::ErrorOr<vfs::Status> &status) const {
    llvm::SmallString<256> whole;
    path.toVector(whole);
    std::ignore = makeAbsolute(whole); // without a current folder, nothing relative is found
    if (current_log != nullptr)
      current_log->states.try_emplace(whole.str().str(), state_of(status));
    return whole.str().str();
  }
};

std::string state_now(llvm::StringRef path, bool by_content) {
  if (!by_content)
    return state_of(vfs::getRealFileSystem()->status(path));
  const auto content = llvm::MemoryBuffer::getFile(path, false, false);
  return content ? state_of(**content) : "";
}

} // namespace

input_log::input_log() { current_log = this; }
input_log::~input_log() { current_log = nullptr; }

std::string input_log::packed() const {
  std::string bytes = pack(states.size());
  for (const auto &[path, state] : states)
    bytes += pack(path, state);
  return bytes;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> watched(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return current_log == nullptr ? std::move(files) : llvm::makeIntrusiveRefCnt<watched_files>(std::move(files));
}

bool is_unchanged(llvm::StringRef packed_log) {
  static std::mutex guard;
  static std::array<llvm::StringMap<std::string>, 2> examined;
  const std::scoped_lock lock(guard);
  unpacker log(packed_log);
  for (auto left = log.next<std::size_t>(); left != 0; --left) {
    const auto path = log.next<llvm::StringRef>();
    const auto state = log.next<llvm::StringRef>();
    const bool by_content = state.starts_with(content_mark);
    const auto [known, is_new] = examined[by_content].try_emplace(path);
    if (is_new)
      known->second = state_now(path, by_content);
    if (known->second != state)
      return false;
  }
  return true;
}

} // namespace sheath::cache
