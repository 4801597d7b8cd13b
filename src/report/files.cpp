#include "report/files.hpp"

#include "report/finding.hpp"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <filesystem>

namespace sheath::report {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error replace(const std::string &path, llvm::StringRef text) {
  if (const llvm::StringRef above = llvm::sys::path::parent_path(path); !above.empty())
    if (const std::error_code error = fs::create_directories(above, true, fs::all_all))
      return llvm::errorCodeToError(error);
  llvm::Expected<fs::TempFile> draft = fs::TempFile::create(path + ".%%%%%%");
  if (!draft)
    return draft.takeError();
  llvm::raw_fd_ostream out(draft->FD, false);
  out << text;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error ? llvm::joinErrors(llvm::errorCodeToError(error), draft->discard()) : draft->keep(path);
}

std::string as_utf8(llvm::StringRef text) {
  if (std::string converted; llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) && text.size() % 2 == 0 &&
                             llvm::convertUTF16ToUTF8String({text.data(), text.size()}, converted))
    return converted;
  text.consume_front("\xEF\xBB\xBF");
  if (llvm::json::isUTF8(text))
    return text.str();
  std::string result;
  for (const unsigned char each : text)
    if (each >= 0x80)
      result += {static_cast<char>(0xc0 | each >> 6), static_cast<char>(0x80 | (each & 0x3f))};
    else
      result += static_cast<char>(each);
  return result;
}

} // namespace

llvm::Expected<std::string> read_text(const std::string &path, std::size_t most_bytes) {
  const auto file = llvm::MemoryBuffer::getFile(path, false, false); // a large one is only mapped
  if (!file)
    return refusal("input.unreadable", "cannot read this file: " + file.getError().message(), {path});
  if ((*file)->getBufferSize() > most_bytes)
    return refusal("input.too-large", "this file is too large: the limit is " + llvm::Twine(most_bytes >> 20) + " MiB",
                   {path});
  return as_utf8((*file)->getBuffer());
}

llvm::Error write_file(const std::string &path, llvm::StringRef text) {
  if (llvm::Error error = replace(path, text))
    return refusal("output.unwritable", "cannot write this file: " + llvm::toString(std::move(error)), {path});
  return llvm::Error::success();
}

std::string absolute(llvm::StringRef path) {
  llvm::SmallString<256> whole(path);
  llvm::sys::path::make_absolute(current_folder(), whole);
  llvm::sys::path::remove_dots(whole, true);
  return whole.str().str();
}

std::string path_from(llvm::StringRef folder, llvm::StringRef path) {
  return path.empty() ? "" : std::filesystem::path(absolute(path)).lexically_relative(folder.str()).string();
}

std::string current_folder() {
  llvm::SmallString<256> folder;
  return fs::current_path(folder) ? "/" : folder.str().str();
}

} // namespace sheath::report
