// The few functions and classes that rewritten CUDA calls. Each file gets those that it needs, as text.
#include "rewrite/memory/editor.hpp"
#include "rewrite/tokens.hpp"

namespace sheath::rewrite::memory {
namespace {

struct helper_text {
  llvm::StringRef name;
  llvm::StringRef needs; ///< earlier helpers
  llvm::StringRef comment;
  llvm::StringRef head;           ///< of a function that a file which is not CUDA may call; otherwise empty
  llvm::StringRef body;           ///< or else the whole definition
  llvm::StringRef managed_body{}; ///< where unified memory needs another
};

const helper_text table[] = {
    {"sheath_pin", "", "Pins host memory where it is. Copies work without, so a failure is no error.",
     "void sheath_pin(const void *start, size_t bytes)", R"({
  if (bytes != 0 && cudaHostRegister(const_cast<void *>(start), bytes, cudaHostRegisterPortable) != cudaSuccess)
    cudaGetLastError();
})"},
    {"sheath_unpin", "", "Undoes sheath_pin.", "void sheath_unpin(const void *start)", R"({
  if (start != nullptr && cudaHostUnregister(const_cast<void *>(start)) != cudaSuccess)
    cudaGetLastError();
})"},
    {"sheath_pinned", "sheath_pin sheath_unpin", "Keeps host memory pinned for as long as it exists.", "",
     R"(struct sheath_pinned {
  sheath_pinned(const void *start, size_t bytes) : start_(start) { sheath_pin(start, bytes); }
  sheath_pinned(const sheath_pinned &) = delete;
  ~sheath_pinned() { sheath_unpin(start_); }
  const void *start_;
};)"},
    {"sheath_malloc", "", "Memory that the host and the device share, or null.", "void *sheath_malloc(size_t bytes)",
     R"({
  void *memory = nullptr;
  return cudaHostAlloc(&memory, bytes, cudaHostAllocMapped) == cudaSuccess ? memory : nullptr;
})",
     R"({
  void *memory = nullptr;
  return bytes != 0 && cudaMallocManaged(&memory, bytes) == cudaSuccess ? memory : nullptr;
})"},
    {"sheath_new", "sheath_malloc", "The same, set to zero. The program ends if there is none.",
     "void *sheath_new(size_t bytes)", R"({
  void *memory = sheath_malloc(bytes == 0 ? 1 : bytes);
  if (memory == nullptr) {
    fputs("no memory that the host and the device can share\n", stderr);
    abort();
  }
  return memset(memory, 0, bytes);
})"},
    {"sheath_free", "", "Frees what the host and the device share.", "void sheath_free(const void *memory)",
     R"({
  if (memory != nullptr)
    cudaFreeHost(const_cast<void *>(memory));
})",
     R"({ cudaFree(const_cast<void *>(memory)); })"},
    {"sheath_shared", "sheath_new sheath_free", "Holds a variable in memory that the host and the device share.", "",
     R"(template <class T>
struct sheath_shared {
  explicit sheath_shared(const T *initial) : value(static_cast<T *>(sheath_new(sizeof(T)))) {
    memcpy(static_cast<void *>(value), initial, sizeof(T));
  }
  sheath_shared(const sheath_shared &) = delete;
  ~sheath_shared() { sheath_free(value); }
  T *value;
};)"},
    {"sheath_allocator", "sheath_new sheath_free",
     "Puts a vector's elements in memory that the host and the device share.", "",
     R"(template <class T>
struct sheath_allocator {
  typedef T value_type;
  sheath_allocator() {}
  template <class U>
  sheath_allocator(const sheath_allocator<U> &) {}
  T *allocate(size_t count) { return static_cast<T *>(sheath_new(count * sizeof(T))); }
  void deallocate(T *memory, size_t) { sheath_free(memory); }
  bool operator==(const sheath_allocator &) const { return true; }
  bool operator!=(const sheath_allocator &) const { return false; }
};)"},
    {"sheath_share", "", "Makes a device pointer point to the host's managed object.", "", R"(template <class T>
static cudaError_t sheath_share(T **device, const void *host) {
  *device = static_cast<T *>(const_cast<void *>(host));
  return cudaSuccess;
})"},
    {"sheath_map", "", "Pins the host's object where it is, and makes a device pointer point to it.", "",
     R"(template <class T>
static cudaError_t sheath_map(T **device, const void *host, size_t bytes) {
  *device = nullptr;
  if (bytes == 0)
    return cudaSuccess;
  if (cudaHostRegister(const_cast<void *>(host), bytes, cudaHostRegisterMapped) != cudaSuccess)
    cudaGetLastError(); // it may be pinned already; if not, the next call fails
  return cudaHostGetDevicePointer(device, const_cast<void *>(host), 0);
})"},
    {"sheath_unmap", "", "Undoes sheath_map.", "", R"(static inline cudaError_t sheath_unmap(const void *device) {
  const cudaError_t status = cudaDeviceSynchronize();
  if (device == nullptr || status != cudaSuccess)
    return status;
  return cudaHostUnregister(const_cast<void *>(device));
})"},
};

/// The start of the line after the includes that open a file, outside any `#if` but a header's guard.
unsigned place_for_helpers(const std::string &text, bool is_header) {
  const token_list tokens(text);
  int depth = 0, outermost = 0;
  std::size_t after = 0;
  for (std::size_t at = 0; at < tokens.size() && tokens[at].directive != 0; ++at) {
    if (is_header && at == 0 && tokens.matches(0, "# ifndef"))
      outermost = 1;
    if (tokens[at] == "#" && (at == 0 || tokens[at - 1].directive != tokens[at].directive))
      depth += tokens[at + 1].text.starts_with("if") ? 1 : tokens[at + 1] == "endif" ? -1 : 0;
    if (depth == outermost && tokens[at + 1].directive != tokens[at].directive)
      after = at + 1;
  }
  if (after == 0)
    return llvm::StringRef(text).starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::size_t end = text.find('\n', tokens[after - 1].end());
  for (const token &comment : tokens.comments())
    if (comment.begin < end && end < comment.end())
      end = text.find('\n', comment.end());
  return static_cast<unsigned>(end == std::string::npos ? text.size() : end + 1);
}

} // namespace

std::string editor::helper(llvm::StringRef name, const span &where, const clang::ASTContext &user) {
  const helper_text &found = *llvm::find_if(table, [&](const helper_text &each) { return each.name == name; });
  for (const llvm::StringRef needed : llvm::split(found.needs, ' '))
    if (!needed.empty())
      helper(needed, where, user);
  helpers_[where.file].insert(name.str());
  const bool is_source =
      llvm::any_of(program_.files.sources, [&](const frontend::source &each) { return each.path == where.file; });
  has_plain_users_ |= !user.getLangOpts().CUDA || !is_source;
  return name.str();
}

void editor::add_helpers() {
  const auto &sources = program_.files.sources;
  const std::string &home =
      llvm::find_if(sources, [](const frontend::source &each) { return each.language == ir::language::cuda; })->path;
  if (has_plain_users_) {
    const auto by_file = helpers_;
    for (const helper_text &each : table)
      if (!each.head.empty() &&
          llvm::any_of(by_file, [&](const auto &file) { return file.second.contains(each.name.str()); }))
        helpers_[home].insert(each.name.str());
  }
  for (const auto &[path, wanted] : helpers_) {
    const std::string &text = program_.files.files.at(path).text;
    std::string added = "\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
    for (const helper_text &each : table) {
      if (!wanted.contains(each.name.str()) || llvm::StringRef(text).contains(each.comment))
        continue;
      const std::string body = (uses_managed_ && !each.managed_body.empty() ? each.managed_body : each.body).str();
      const std::string guard = each.name.upper() + "_DEFINED";
      added += "\n// " + each.comment.str() + "\n";
      if (each.head.empty())
        added +=
            has_plain_users_ ? "#ifndef " + guard + "\n#define " + guard + "\n" + body + "\n#endif\n" : body + "\n";
      else if (!has_plain_users_ || path == home)
        added += (has_plain_users_ ? "" : "static ") + each.head.str() + " " + body + "\n";
      else
        added += each.head.str() + ";\n";
    }
    const bool is_header = llvm::none_of(sources, [&](const frontend::source &each) { return each.path == path; });
    const unsigned offset = place_for_helpers(text, is_header);
    made_.edits.insert(made_.edits.begin(), {{path, offset, offset}, {added}, "helpers for the new memory model"});
  }
}

} // namespace sheath::rewrite::memory
