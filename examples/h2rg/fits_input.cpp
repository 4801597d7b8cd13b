#include "fits.hpp"

#include "../common/messages.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <fitsio.h>
#include <unistd.h>
#include <zlib.h>

namespace h2rg {
namespace {

constexpr long long block_bytes = 2880;

fitsfile *fits(void *handle) { return static_cast<fitsfile *>(handle); }

bool starts_as_fits(const app::descriptor &file) {
  char start[9];
  return pread(file.number(), start, sizeof start, 0) == sizeof start && std::string_view(start, 9) == "SIMPLE  =";
}

/// A plain copy of a gzip file or of a pipe. CFITSIO would hold all of it in memory.
app::descriptor unpacked(const app::descriptor &packed, const std::string &path) {
  app::descriptor plain = app::open_scratch();
  gzFile stream = gzdopen(dup(packed.number()), "rb");
  std::vector<char> block(1 << 18);
  gzbuffer(stream, block.size());
  for (int count = 0; (count = gzread(stream, block.data(), block.size())) > 0;) {
    for (int done = 0, more = 0; done < count; done += more)
      if (more = write(plain.number(), block.data() + done, count - done); more < 0)
        app::fail_with_errno(path + ": cannot be unpacked in TMPDIR");
    if (!starts_as_fits(plain))
      break;
  }
  int error = Z_OK;
  gzerror(stream, &error);
  if (error == Z_ERRNO)
    app::fail_with_errno(path + ": cannot be read");
  if (error != Z_OK)
    app::fail(path + (error == Z_BUF_ERROR ? ": is truncated: its gzip stream ends too soon"
                                           : ": is damaged: its gzip stream cannot be unpacked"));
  gzclose(stream);
  return plain;
}

std::string trimmed(const std::string &text, const char *padding) {
  const std::size_t first = text.find_first_not_of(padding);
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

std::string keyword_of(const std::string &card) { return trimmed(card.substr(0, 8), " "); }

/// Counting from 1 along each axis.
std::vector<long> place_of(long long pixel, const extents &lengths) {
  std::vector<long> place;
  for (const long long each : lengths) {
    place.push_back(pixel % each + 1);
    pixel /= each;
  }
  return place;
}

} // namespace

fits_input::fits_input(const std::string &path) : path_(path), file_(app::open_input(path)) {
  if (!starts_as_fits(file_))
    file_ = unpacked(file_, path);
  bytes_ = lseek(file_.number(), 0, SEEK_END);
  if (!starts_as_fits(file_))
    refuse(bytes_ == 0 ? "is empty" : "is not a FITS file, plain or compressed with gzip");
  fitsfile *opened = nullptr;
  int status = 0;
  fits_open_diskfile(&opened, file_.plain_path().c_str(), READONLY, &status);
  check(status, "read its primary header");
  handle_ = opened;
  primary_ = cards();
  for (std::string card : primary_)
    if (const int kind = fits_get_keyclass(card.data());
        kind > TYP_CKSUM_KEY && keyword_of(card) != "FILENAME" && keyword_of(card) != "DATAMODL")
      description_.push_back(card);
}

fits_input::~fits_input() {
  int status = 0;
  fits_close_file(fits(handle_), &status);
}

void fits_input::refuse(const std::string &cause) const { app::fail(path_ + ": " + cause); }

void fits_input::check(int status, const char *deed) const {
  if (status == 0)
    return;
  char cause[FLEN_STATUS];
  fits_get_errstatus(status, cause);
  const bool is_short = status == END_OF_FILE || status == READ_ERROR || status == NO_END;
  refuse(std::string(is_short ? "is truncated: " : "") + "cannot " + deed + " (" + cause + ")");
}

std::vector<std::string> fits_input::cards() const {
  int count = 0, status = 0;
  fits_get_hdrspace(fits(handle_), &count, nullptr, &status);
  std::vector<std::string> all;
  for (int number = 1; number <= count; ++number) {
    char card[FLEN_CARD] = "";
    fits_read_record(fits(handle_), number, card, &status);
    all.emplace_back(card);
  }
  check(status, "read a header");
  return all;
}

void fits_input::require_whole_image() const {
  LONGLONG end = 0;
  int status = 0;
  fits_get_hduaddrll(fits(handle_), nullptr, nullptr, &end, &status);
  if (bytes_ < end)
    refuse("is truncated: it has " + std::to_string(bytes_) + " bytes, but its headers promise " + std::to_string(end));
  if (bytes_ % block_bytes != 0)
    app::warn(path_ + ": ends inside a block, and may be truncated after the image, which is whole");
}

bool fits_input::select(const char *name) {
  int status = 0;
  fits_movnam_hdu(fits(handle_), ANY_HDU, std::string(name).data(), 0, &status);
  if (status == BAD_HDU_NUM)
    return false;
  check(status, "read a header");
  int kind = 0;
  if (fits_get_hdu_type(fits(handle_), &kind, &status); kind != IMAGE_HDU)
    refuse(std::string("the extension ") + name + " is not an image");
  require_whole_image();
  present_ = cards();
  return true;
}

void fits_input::select_science() {
  if (select("SCI") || select("COMPRESSED_IMAGE"))
    return;
  int status = 0, headers = 0;
  fits_get_num_hdus(fits(handle_), &headers, &status);
  fits_movabs_hdu(fits(handle_), 1, nullptr, &status);
  check(status, "read its primary header");
  if (shape().empty())
    refuse(headers == 1 || bytes_ % block_bytes != 0 ? "has no image extension SCI, and may be truncated"
                                                     : "has no image extension SCI");
  require_whole_image();
}

extents fits_input::shape() const {
  int rank = 0, status = 0;
  fits_get_img_dim(fits(handle_), &rank, &status);
  extents lengths(rank);
  fits_get_img_sizell(fits(handle_), rank, lengths.data(), &status);
  check(status, "read an image's size");
  return lengths;
}

bool fits_input::holds_reals() const {
  int type = 0, status = 0;
  fits_get_img_equivtype(fits(handle_), &type, &status);
  check(status, "read an image's type");
  return type < 0;
}

void fits_input::read(pixel_type type, long long first, long long count, void *values) const {
  int status = 0, has_nulls = 0;
  if (fits_is_compressed_image(fits(handle_), &status) == 0) {
    fits_read_img(fits(handle_), static_cast<int>(type), first + 1, count, nullptr, values, &has_nulls, &status);
  } else { // that call takes at most three axes of these
    const extents lengths = shape();
    std::vector<long> low = place_of(first, lengths), high = place_of(first + count - 1, lengths);
    std::vector<long> steps(lengths.size(), 1);
    fits_read_subset(fits(handle_), static_cast<int>(type), low.data(), high.data(), steps.data(), nullptr, values,
                     &has_nulls, &status);
  }
  if (status == NUM_OVERFLOW && type == pixel_type::signed_16)
    refuse("has a value outside -32768 to 32767");
  if (status == NUM_OVERFLOW)
    refuse(std::string("has a value outside 0 to 65535") + (text("BZERO") ? "" : ", and the keyword BZERO is missing"));
  check(status, "read its pixels");
}

std::optional<std::string> fits_input::text(const char *keyword) const {
  for (const std::vector<std::string> *header : {&primary_, &present_})
    for (std::string card : *header) {
      if (keyword_of(card) != keyword)
        continue;
      char value[FLEN_VALUE] = "";
      int status = 0;
      fits_parse_value(card.data(), value, nullptr, &status);
      if (std::string bare = trimmed(value, "' "); !bare.empty())
        return bare;
    }
  return std::nullopt;
}

std::optional<double> fits_input::real(const char *keyword) const {
  const std::optional<std::string> given = text(keyword);
  if (!given)
    return std::nullopt;
  std::string digits = *given;
  std::replace(digits.begin(), digits.end(), 'D', 'E');
  char *end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  if (*end != 0 || !std::isfinite(number))
    refuse(std::string("the keyword ") + keyword + " is '" + *given + "', which is not a number");
  return number;
}

std::optional<long> fits_input::whole(const char *keyword, long least, long most) const {
  const std::optional<double> number = real(keyword);
  if (number && (*number != std::floor(*number) || *number < least || *number > most))
    refuse(std::string("the keyword ") + keyword + " is " + *text(keyword) + ", but must be a whole number from " +
           std::to_string(least) + " to " + std::to_string(most));
  return number ? std::optional(static_cast<long>(*number)) : std::nullopt;
}

} // namespace h2rg
