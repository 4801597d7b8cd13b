#include "fits.hpp"

#include "../common/messages.hpp"

#include <cerrno>

#include <fitsio.h>
#include <unistd.h>
#include <zlib.h>

namespace h2rg {
namespace {

static_assert(static_cast<int>(pixel_type::unsigned_16) == TUSHORT &&
              static_cast<int>(pixel_type::signed_16) == TSHORT && static_cast<int>(pixel_type::unsigned_32) == TUINT &&
              static_cast<int>(pixel_type::real_32) == TFLOAT);

fitsfile *fits(void *handle) { return static_cast<fitsfile *>(handle); }

int bits_of(pixel_type type) {
  return type == pixel_type::real_32       ? FLOAT_IMG
         : type == pixel_type::signed_16   ? SHORT_IMG
         : type == pixel_type::unsigned_16 ? USHORT_IMG
                                           : ULONG_IMG;
}

bool pack_in_place(const std::string &path) {
  const app::descriptor plain = app::open_input(path);
  unlink(path.c_str());
  gzFile stream = gzopen(path.c_str(), "wb1");
  std::vector<char> block(1 << 18);
  ssize_t count = 0;
  while ((count = read(plain.number(), block.data(), block.size())) > 0)
    if (gzwrite(stream, block.data(), count) != count)
      return false;
  return gzclose(stream) == Z_OK && count == 0;
}

} // namespace

fits_output::fits_output(const std::string &path) : file_(path) {
  fitsfile *made = nullptr;
  int status = 0;
  fits_create_diskfile(&made, file_.draft().c_str(), &status);
  fits_create_img(made, BYTE_IMG, 0, nullptr, &status);
  check(status);
  handle_ = made;
}

void fits_output::check(int status) const {
  if (status == 0)
    return;
  if (status == WRITE_ERROR || status == FILE_NOT_CREATED || status == FILE_NOT_CLOSED || status == SEEK_ERROR)
    app::fail_with_errno(file_.path() + ": cannot be written");
  char cause[FLEN_STATUS];
  fits_get_errstatus(status, cause);
  app::fail(file_.path() + ": cannot be written: " + cause);
}

void fits_output::add_card(const std::string &card) {
  int status = 0;
  fits_write_record(fits(handle_), card.c_str(), &status);
  check(status == BAD_KEYCHAR ? 0 : status); // a card with an unlawful name is left out
}

void fits_output::set_text(const char *keyword, const std::string &value, const char *comment) {
  int status = 0;
  check(fits_update_key_str(fits(handle_), keyword, value.c_str(), comment, &status));
}

void fits_output::set_whole(const char *keyword, long value, const char *comment) {
  int status = 0;
  check(fits_update_key_lng(fits(handle_), keyword, value, comment, &status));
}

void fits_output::set_real(const char *keyword, double value, const char *comment) {
  constexpr int significant_digits = -15;
  int status = 0;
  check(fits_update_key_dbl(fits(handle_), keyword, value, significant_digits, comment, &status));
}

int fits_output::add_image(const char *name, pixel_type type, extents shape) {
  int status = 0;
  check(fits_create_imgll(fits(handle_), bits_of(type), static_cast<int>(shape.size()), shape.data(), &status));
  set_text("EXTNAME", name, "");
  return ++images_;
}

void fits_output::write(int image, pixel_type type, long long first, long long count, const void *values) {
  int status = 0;
  fits_movabs_hdu(fits(handle_), image, nullptr, &status);
  // CFITSIO may swap the bytes where they lie, and swaps them back.
  check(fits_write_img(fits(handle_), static_cast<int>(type), first + 1, count, const_cast<void *>(values), &status));
}

void fits_output::close() {
  int status = 0;
  check(fits_close_file(fits(handle_), &status));
  if (file_.path().ends_with(".gz") && !pack_in_place(file_.draft()))
    app::fail_with_errno(file_.path() + ": cannot be written");
}

} // namespace h2rg
