#include "rewrite/model/archive.hpp"

#include "report/finding.hpp"

#include <zip.h>

namespace sheath::rewrite::model {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 20;

using source_pointer = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using zip_pointer = std::unique_ptr<zip_t, decltype(&zip_discard)>;

struct open_archive {
  source_pointer source;
  zip_pointer zip;
};

llvm::Error damaged(const std::string &path, const llvm::Twine &why) {
  return report::refusal("model.archive", "this is no readable Simulink model (" + why + "); save it again as .slx",
                         {path});
}

llvm::Expected<open_archive> open(const std::string &path, llvm::StringRef bytes) {
  zip_error_t error;
  zip_error_init(&error);
  source_pointer source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error), zip_source_free);
  zip_pointer zip(source != nullptr ? zip_open_from_source(source.get(), 0, &error) : nullptr, zip_discard);
  const std::string why = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (zip == nullptr)
    return damaged(path, why);
  zip_source_keep(source.get()); // the archive took the first reference
  return open_archive{std::move(source), std::move(zip)};
}

/// Reading past the end checks the size and the checksum.
llvm::Expected<std::string> read_part(const std::string &path, zip_t *zip, const zip_stat_t &part) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip, part.index, 0), zip_fclose);
  if (file == nullptr)
    return damaged(path, zip_strerror(zip));
  std::string text(part.size, '\0');
  char beyond = 0;
  if (std::cmp_not_equal(zip_fread(file.get(), text.data(), text.size()), text.size()) ||
      zip_fread(file.get(), &beyond, 1) != 0)
    return damaged(path, llvm::Twine(part.name) + " is damaged");
  return text;
}

} // namespace

llvm::Expected<archive_parts> read_parts(const std::string &path, llvm::StringRef archive) {
  llvm::Expected<open_archive> opened = open(path, archive);
  if (!opened)
    return opened.takeError();
  zip_t *zip = opened->zip.get();
  archive_parts parts;
  std::size_t room = most_bytes;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip, 0); ++index) {
    zip_stat_t part;
    if (zip_stat_index(zip, index, 0, &part) != 0)
      return damaged(path, zip_strerror(zip));
    if (const llvm::StringRef name = part.name; !name.starts_with("simulink/") || !name.ends_with(".xml"))
      continue;
    if (part.size > room)
      return report::refusal("model.limit", "the model has more than " + llvm::Twine(most_bytes >> 20) + " MiB of XML",
                             {path});
    room -= part.size;
    if (llvm::Error error = read_part(path, zip, part).moveInto(parts[part.name]))
      return error;
  }
  if (parts.empty())
    return damaged(path, "it has no folder `simulink`");
  return parts;
}

llvm::Expected<std::string> replace_parts(const std::string &path, llvm::StringRef archive,
                                          const archive_parts &changed) {
  if (changed.empty())
    return archive.str();
  llvm::Expected<open_archive> opened = open(path, archive);
  if (!opened)
    return opened.takeError();
  zip_t *zip = opened->zip.get();
  for (const auto &[name, text] : changed) {
    zip_stat_t part;
    source_pointer contents(zip_source_buffer(zip, text.data(), text.size(), 0), zip_source_free);
    if (zip_stat(zip, name.c_str(), 0, &part) != 0 || zip_file_replace(zip, part.index, contents.get(), 0) != 0)
      return damaged(path, zip_strerror(zip));
    std::ignore = contents.release(); // the archive has it now
    zip_file_set_mtime(zip, part.index, part.mtime, 0);
  }
  if (zip_close(zip) != 0)
    return damaged(path, zip_strerror(zip));
  std::ignore = opened->zip.release();

  zip_stat_t whole;
  zip_source_t *source = opened->source.get();
  if (zip_source_stat(source, &whole) != 0 || zip_source_open(source) != 0)
    return llvm::createStringError("cannot read the new archive back");
  std::string bytes(whole.size, '\0');
  const zip_int64_t count = zip_source_read(source, bytes.data(), bytes.size());
  zip_source_close(source);
  if (std::cmp_not_equal(count, bytes.size()))
    return llvm::createStringError("cannot read the new archive back");
  return bytes;
}

} // namespace sheath::rewrite::model
