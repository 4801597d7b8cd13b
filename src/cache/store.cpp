#include "cache/store.hpp"

#include "report/files.hpp"

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace sheath::cache {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::uint64_t largest_folder = std::uint64_t{4} << 30;
constexpr std::size_t digest_size = 32;

/// What every path of a result starts with. Empty while the cache is off.
std::string prefix;

} // namespace

std::string folder(llvm::StringRef name) {
  llvm::SmallString<256> path(llvm::sys::Process::GetEnv("SHEATH_CACHE").value_or(""));
  if (path.empty() && llvm::sys::path::cache_directory(path))
    llvm::sys::path::append(path, "sheath");
  if (path.empty())
    return {};
  llvm::sys::path::append(path, name);
  if (fs::make_absolute(path) || fs::create_directories(path))
    return {};
  llvm::CachePruningPolicy policy;
  policy.MaxSizeBytes = largest_folder;
  llvm::pruneCache(path, policy);
  return path.str().str();
}

void enable() {
  const std::string results = folder("results");
  const auto program = llvm::MemoryBuffer::getFile(fs::getMainExecutable("", nullptr), false, false);
  if (!results.empty() && program)
    prefix = results + "/llvmcache-" + digest((*program)->getBuffer()); // the name is what `pruneCache` looks for
}

bool is_enabled() { return !prefix.empty(); }

std::string digest(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, digest_size / 2) + llvm::utohexstr(hash.low64, true, digest_size / 2);
}

std::string path_for(llvm::StringRef key) { return prefix + '-' + digest(key); }

std::optional<std::string> find(llvm::StringRef key) {
  if (!is_enabled())
    return std::nullopt;
  const auto file = llvm::MemoryBuffer::getFile(path_for(key), false, false);
  if (!file)
    return std::nullopt;
  const llvm::StringRef result = (*file)->getBuffer().substr(digest_size);
  return (*file)->getBuffer().starts_with(digest(result)) ? std::optional(result.str()) : std::nullopt;
}

void keep(llvm::StringRef key, llvm::StringRef result) {
  if (is_enabled())
    llvm::consumeError(report::write_file(path_for(key), digest(result) + result.str()));
}

} // namespace sheath::cache
